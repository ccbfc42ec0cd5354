"""From a case to a checked plan."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Literal

from planner.candidates.options import Options
from planner.errors import InfeasibleError, InputError, TimeLimitError
from planner.plan.compose import Proof, compose
from planner.plan.document import Baselines, PlanDocument, StoppedBy
from planner.schema.case import Case
from planner.solving.baselines import KINDS, Narrowing
from planner.solving.clock import Clock, Progress
from planner.solving.diagnosis import site_conflict, unservable_workloads
from planner.solving.highs import Request
from planner.solving.runner import Found
from planner.solving.scope import Scope
from planner.solving.search import Effort, Search

DEFAULT_GAP, DEFAULT_TIME_LIMIT_S = 0.01, 600.0
PLAN_EFFORT = Effort(nodes=100, fleets=2, whole_routes=150)
BASELINE_EFFORT = Effort(nodes=40, fleets=1, whole_routes=0, prove=False)
_BASELINE_GAP = 0.03


@dataclass(frozen=True)
class Settings:
    gap: float | None = None
    """Given: search until it is proven or time runs out. Otherwise aim for 1% with a fixed effort."""
    time_limit_s: float = DEFAULT_TIME_LIMIT_S
    method: Literal["staged", "full"] = "staged"
    baselines: bool = True

    def __post_init__(self) -> None:
        if self.gap is not None and not 0 <= self.gap < 1:
            raise InputError(
                f"The gap is {self.gap}. Give a fraction from 0 to below 1, such as 0.01 for 1%."
            )
        if not self.time_limit_s > 0:
            raise InputError(f"The time limit is {self.time_limit_s}. Give a number of seconds above 0.")
        if self.method not in ("staged", "full"):
            raise InputError(f'The method is "{self.method}". Give "staged" or "full".')


def solve_case(
    case: Case, settings: Settings, listener: Callable[[Progress], None] | None = None
) -> PlanDocument:
    clock = Clock(settings.time_limit_s, listener)
    clock.tell("Sizing every option")
    options = Options.of(case)
    if unservable := list(unservable_workloads(options)):
        raise InfeasibleError("\n".join(unservable))
    search = Search(Scope(options), DEFAULT_GAP if settings.gap is None else settings.gap, clock, "Planning")
    narrowings = {name: Narrowing.to(options, wanted) for name, wanted in KINDS.items() if settings.baselines}
    others: dict[str, Found | None] = {}
    try:
        if settings.method == "full":
            search.in_one_piece()
        else:
            search.in_stages(PLAN_EFFORT)
        for name, narrowing in narrowings.items():
            if narrowing and search.best and not narrowing.admits(search.best) and not clock.stopped:
                others[name] = _baseline(search, narrowing, name)
        if settings.gap is not None:
            search.in_one_piece()
        untidied = search.best
        search.tidy()
    except KeyboardInterrupt:
        clock.interrupted, untidied = True, search.best
    if search.best is None:
        raise _no_plan(options, search, clock)

    baselines, warnings = {}, []
    for name, narrowing in narrowings.items():
        found = [
            each for each in (search.best, others.get(name)) if narrowing and each and narrowing.admits(each)
        ]
        found = found or [each for each in (untidied,) if narrowing and each and narrowing.admits(each)]
        if narrowing and found:
            baselines[name] = narrowing.baseline(found[0])
        elif narrowing:
            why = (
                "the search was stopped first"
                if clock.stopped
                else "no such plan was found within the sites' limits"
            )
            warnings.append(f"There is no {name} baseline: {why}.")
    stopped_by: StoppedBy = (
        "interrupt"
        if clock.interrupted
        else "gap"
        if search.proven
        else "time limit"
        if clock.ran_out
        else "effort"
    )
    if stopped_by in ("interrupt", "time limit"):
        warnings.insert(0, f"The {stopped_by} stopped the search, so another run may give another plan.")
    return compose(
        search.best.audit, Proof(search.bound, stopped_by, Baselines(**baselines), tuple(warnings))
    )


def _baseline(main: Search, narrowing: Narrowing, name: str) -> Found | None:
    """A baseline is also a plan for the whole case, so one that is cheaper becomes the plan."""
    scope = Scope(main.options, narrowing.placements)
    search = Search(scope, max(main.gap, _BASELINE_GAP), main.clock, f"Baseline {name.replace('_', '-')}")
    if main.best and (rest := scope.remainder(main.best.selection)):
        search.improve(rest, Request(search.gap / 3, BASELINE_EFFORT.nodes))
    if search.best is None:
        search.in_stages(BASELINE_EFFORT)
    if search.objective < main.objective:
        main.best = search.best
    return search.best


def _no_plan(options: Options, search: Search, clock: Clock) -> BaseException:
    if clock.interrupted:
        return KeyboardInterrupt()
    if search.bound < inf and clock.stopped:
        return TimeLimitError(
            f"No plan was found in {clock.limit_s:g} s. Raise --time-limit, or narrow the case with allow."
        )
    return InfeasibleError(site_conflict(options, clock))
