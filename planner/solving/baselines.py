"""The plans that put everything in one kind of place."""

from dataclasses import dataclass, replace

import numpy as np

from planner.candidates.options import Options
from planner.formulation.selection import Pin
from planner.plan.finance_rows import Baseline, Baselines
from planner.solving.highs import Request
from planner.solving.runner import Found
from planner.solving.scope import Scope
from planner.solving.search import Effort, Search

_KINDS: dict[str, tuple[str, ...]] = {
    "all_private": ("private",),
    "all_cloud": ("cloud-gpu", "cloud-api"),
    "all_frontier": ("frontier",),
}
_EFFORT = Effort(nodes=40, fleets=1, whole_routes=0, prove=False)
_GAP = 0.02
# With more workloads, placing them all afresh on the plan's pools is slow and gains little.
_MOST_REPLACED = 16


@dataclass(frozen=True)
class _Narrowing:
    """Every workload that can go to these placements must; the others are `left` free."""

    placements: list[tuple[str, ...]]
    left: tuple[str, ...]

    @classmethod
    def to(cls, options: Options, wanted: tuple[str, ...]) -> "_Narrowing | None":
        """None where no workload can move."""
        there = np.array([venue.placement in wanted for venue in options.venues], dtype=bool)
        able = set(options.routes.workload[there[options.route_venue]].tolist())
        able |= {
            each.workload for each in options.apis if options.case.catalog.apis[each.api].placement in wanted
        }
        spec, traffic = options.case.spec, list(enumerate(options.demand.traffic))
        placements = [wanted if index in able else spec.placements_for(each.card) for index, each in traffic]
        return (
            cls(placements, tuple(each.name for index, each in traffic if index not in able))
            if able
            else None
        )

    def pins(self, found: Found) -> dict[tuple[int, int], frozenset[Pin]]:
        """The workloads that are left free stay where they are."""
        left = {index for index, name in enumerate(found.audit.demand.by_name) if name in self.left}
        return {key: ways for key, ways in found.ways.items() if key[0] in left}

    def admits(self, found: Found) -> bool:
        case, design = found.audit.case, found.audit.design
        allowed = dict(zip(found.audit.demand.by_name, self.placements, strict=True))
        for sent in design.assignments:
            pool = design.pool_of(sent)
            placement = pool.venue(case).placement if pool else case.catalog.apis[sent.api or ""].placement
            if placement not in allowed[sent.workload]:
                return False
        return True


class Comparison:
    """The baselines of a search. Each is also a plan for the whole case, so a cheaper one becomes the plan."""

    def __init__(self, main: Search, wanted: bool) -> None:
        self.main = main
        narrowings = {name: _Narrowing.to(main.options, kinds) for name, kinds in _KINDS.items() if wanted}
        self.narrowings = {name: narrowing for name, narrowing in narrowings.items() if narrowing}
        self.found: dict[str, Found | None] = {}
        self._enough: dict[str, float] = {}
        """For each baseline that its own search left unproven, the bound on the whole case that would prove it."""

    def solve(self) -> None:
        main = self.main
        for name, narrowing in self.narrowings.items():
            if main.best is None or main.clock.stopped:
                return
            if narrowing.admits(main.best):
                self.found[name] = main.best
                continue
            scope, stage = Scope(main.options, narrowing.placements), f"Baseline {name.replace('_', '-')}"
            search = Search(scope, max(main.gap, _GAP), main.clock, stage)
            if rest := scope.remainder(main.best.selection):
                if len(narrowing.placements) > _MOST_REPLACED:
                    rest = replace(rest, pinned=narrowing.pins(main.best))
                search.improve(rest, Request(search.gap / 3, _EFFORT.nodes))
            if search.best is None:
                search.in_stages(_EFFORT)
            self.found[name] = search.best
            # One on APIs alone is only a choice among prices.
            if len(scope.routes) and not search.proven:
                self._enough[name] = search.enough
            if search.objective < main.objective:
                main.best = search.best

    def baselines(self) -> tuple[Baselines, list[str]]:
        """With a warning for each that is missing although a workload could move, and one for the unproven."""
        baselines, warnings, unproven, plan = {}, [], [], self.main.best
        for name, narrowing in self.narrowings.items():
            if found := plan if plan and narrowing.admits(plan) else self.found.get(name):
                baselines[name] = Baseline.of(found.audit.ledger, narrowing.left)
                if found is not plan and self.main.bound < self._enough.get(name, 0):
                    unproven.append(name.replace("_", "-"))
            else:
                why = (
                    "the search was stopped first"
                    if self.main.clock.stopped
                    else "none was found within the limits"
                )
                warnings.append(f"There is no {name.replace('_', '-')} baseline: {why}.")
        if unproven:
            warnings.append(
                f"Baselines from a shorter search, with no proof: {', '.join(unproven)}. "
                "Each may be several percent too high, and would then overstate the saving."
            )
        return Baselines(**baselines), warnings

    def keep_the_plan_cheapest(self) -> None:
        """Tidying may cost a little, but never so much that a baseline beats the plan."""
        for name, found in self.found.items():
            plan = self.main.best
            if found and plan and found.objective < plan.objective and not self.narrowings[name].admits(plan):
                self.main.best = found
