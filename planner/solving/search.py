"""Finds a design in stages, and a bound that holds for every design.

1. A relaxation with stand-ins covers every pool at every venue. It gives the bound, and says which
   venues matter. A large one is solved year by year, as if hardware could be handed back.
2. The model itself, on a shortlist of pools at those venues, gives a design. Only a design that passes
   the exact check is kept, and this stage's own bound is never reported.
3. If a gap is left and the whole model is small enough, it is solved from that design.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

from planner.formulation.build import build
from planner.formulation.program import Program
from planner.formulation.selection import Allowances, Selection
from planner.formulation.ways import Way
from planner.solving import highs
from planner.solving.clock import Clock
from planner.solving.extract import extract
from planner.solving.pools import merged
from planner.solving.repair import roomier
from planner.solving.scope import Scope
from planner.solving.shortlist import shortlist
from planner.solving.solved import Key, count, decisions, selection_used, ways_used
from planner.verify.audit import Audit, audit

_REPAIRS = 10
# Sizes, in ways times years, up to which HiGHS is quick.
_QUICK_RELAXATION, _QUICK_SHORTLIST, _QUICK_YEAR = 900, 200, 2500


@dataclass(frozen=True)
class Effort:
    """Limits that, unlike a time limit, stop every run at the same point."""

    nodes: int
    """Of branch and bound, in one program."""
    fleets: int
    """Choices of server classes to try."""
    whole_routes: int
    """The most routes of a model that is solved whole."""
    prove: bool = True
    """Whether to branch for the bound of a large case, or to take the linear one."""


@dataclass(frozen=True)
class Found:
    """A design that passed its audit."""

    audit: Audit
    program: Program
    objective: float
    selection: Selection
    start: dict[Key, int]


class Search:
    def __init__(self, scope: Scope, gap: float, clock: Clock, stage: str) -> None:
        self.scope, self.options, self.gap, self.clock, self.stage = scope, scope.options, gap, clock, stage
        self.best: Found | None = None
        self.bound = 0.0
        self.allowances = Allowances()

    @property
    def objective(self) -> float:
        return self.best.objective if self.best else inf

    @property
    def proven(self) -> bool:
        """Within the gap, or impossible."""
        return self.bound >= self._enough

    @property
    def _enough(self) -> float:
        # Each line of the ledger is rounded to the cent, and the program's are not.
        return self.objective * (1 - self.gap - 1e-9) - (1e-6 if self.scope.soft_sites else 0.5)

    def in_stages(self, effort: Effort) -> None:
        for outline in self._outlines(effort):
            self._design(outline, effort)
            if self.proven or self.clock.stopped:
                return
        if len(self.scope.routes) <= effort.whole_routes or self.best is None:
            self.in_one_piece(effort.nodes if self.best else None)

    def in_one_piece(self, nodes: int | None = None) -> None:
        if self.proven or self.clock.stopped:
            return
        program = build(self.options, self.scope.whole())
        result = self._solve(program, self.gap, nodes, enough=self._enough, from_best=True)
        self.bound = max(self.bound, result.bound)
        self._adopt(program, result, nodes)

    def improve(self, selection: Selection, nodes: int | None, gap: float, margin: float = 0) -> None:
        """Solve on these pools and the best design's own, starting from that design."""
        if self.best:
            pools = merged(self.options, (*selection.pools, *self.best.selection.pools))
            selection = replace(
                selection, pools=pools, apis=tuple(dict.fromkeys(selection.apis + self.best.selection.apis))
            )
        program = build(self.options, replace(selection, allowances=self.allowances))
        self._adopt(program, self._solve(program, gap, nodes, from_best=True), nodes, margin)

    def tidy(self) -> None:
        """Re-solve on the ways in use, trading a little of the gap for fewer deployments."""
        if self.best is None or self.clock.stopped or not self.best.selection.pools:
            return
        before, was_proven, spare = self.best, self.proven, self.gap * self.objective / 10
        price = spare / 2 / len(self.options.demand.traffic)
        self.improve(
            replace(before.selection, price_per_deployment=price), 50, min(self.gap, 1e-4), margin=spare
        )
        if was_proven and not self.proven:
            self.best = before

    def _outlines(self, effort: Effort) -> Iterator[list[Way]]:
        """Raise the bound, then yield where relaxed solutions put the workloads, for one fleet after another."""
        relaxed, years = self.scope.relaxed, self.options.demand.years
        outline: list[Way] = []
        if len(relaxed.stand_ins) * years <= _QUICK_RELAXATION:
            program = build(self.options, relaxed)
            result = self._solve(program, self.gap / 3, effort.nodes)
            self.bound, outline = max(self.bound, result.bound), ways_used(program)
            if result.objective < inf:
                yield outline
        else:
            bound, linear = 0.0, not effort.prove or len(relaxed.stand_ins) > _QUICK_YEAR
            for year in range(years):
                program = build(self.options, replace(relaxed, year=year))
                bound += self._solve(program, self.gap / 3, effort.nodes, linear=linear).bound
                outline += ways_used(program)
                if bound == inf or self.clock.stopped:
                    break
            self.bound = max(self.bound, bound if bound == inf or not self.clock.stopped else 0)
        if not self.proven:
            yield from self._fleets(outline, effort)

    def _fleets(self, outline: list[Way], effort: Effort) -> Iterator[list[Way]]:
        """All the venues seen, then the rented ones with each owned class alone."""
        venues = sorted({way.venue for way in outline if way.venue is not None})
        rented = [venue for venue in venues if not self.options.venues[venue].owned]
        fleets = [
            venues,
            *([venue, *rented] for venue in venues if venue not in rented and len(venues) > len(rented) + 1),
        ]
        ranked: list[tuple[float, int, Program]] = []
        for fleet in fleets:
            program = build(self.options, self.scope.relaxed_at(fleet))
            ranked.append((self._solve(program, 0, None, linear=True).bound, len(ranked), program))
        tried = set()
        for least, _, program in sorted(ranked)[: effort.fleets]:
            if least >= self._enough or self.clock.stopped:
                return
            linear = len(program.ways) * len(program.years) > 2 * _QUICK_RELAXATION
            result = self._solve(program, self.gap, effort.nodes // 4, enough=self._enough, linear=linear)
            used = ways_used(program)
            if (
                result.objective < self._enough
                and (fleet_used := frozenset(way.venue for way in used)) not in tried
            ):
                tried.add(fleet_used)
                yield used

    def _design(self, outline: list[Way], effort: Effort) -> None:
        """A long shortlist is first cut down to the pools that single years choose."""
        selection, years = shortlist(self.scope, outline), self.options.demand.years
        if sum(len(pool.routes) for pool in selection.pools) * years > _QUICK_SHORTLIST and years > 1:
            chosen = []
            for year in sorted({0, years // 2, years - 1}):
                program = build(self.options, replace(selection, year=year, allowances=self.allowances))
                if self._solve(program, self.gap / 2, effort.nodes // 4).objective < inf:
                    chosen.append(selection_used(program))
            pools = merged(self.options, (pool for each in chosen for pool in each.pools))
            selection = replace(selection, pools=pools) if chosen else selection
        self.improve(selection, effort.nodes, self.gap / 3)

    def _adopt(self, program: Program, result: highs.Result, nodes: int | None, margin: float = 0) -> None:
        """Keep a solution if it is better and passes the exact check. If it fails, add room and solve again."""
        for _ in range(_REPAIRS):
            if result.objective == inf:
                return
            extracted = extract(program)
            checked = audit(self.options.case, extracted.design)
            objective = result.objective if self.scope.soft_sites else checked.ledger.objective
            if objective >= self.objective + margin:
                return
            if not checked.faults or self.scope.soft_sites:
                start = {key: count(variable) for key, variable in decisions(program)}
                self.best = Found(checked, program, objective, selection_used(program), start)
                return
            self.allowances = roomier(self.options, program.selection.allowances, extracted, checked.faults)
            program = build(self.options, replace(program.selection, allowances=self.allowances))
            result = self._solve(program, self.gap / 3, nodes)

    def _solve(
        self,
        program: Program,
        gap: float,
        nodes: int | None,
        *,
        enough: float = inf,
        linear: bool = False,
        from_best: bool = False,
    ) -> highs.Result:
        def report() -> None:
            self.clock.tell(self.stage, self.objective, self.bound)

        known = self.best.start if self.best and from_best else None
        start = [(variable, known.get(key, 0)) for key, variable in decisions(program)] if known else []
        report()
        result = highs.solve(
            program.model, highs.Request(gap, self.clock.left_s, nodes, enough, linear, start, report)
        )
        self.clock.interrupted |= result.interrupted
        return result
