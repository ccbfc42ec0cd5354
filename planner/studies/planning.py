"""What `planner solve` does: one solve, or the study that the case turns out to need."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from planner.errors import InfeasibleError
from planner.loading.case import with_settings
from planner.plan.compose import Proof, compose
from planner.plan.document import PlanDocument
from planner.plan.finance_rows import Baselines
from planner.report.figures import money
from planner.schema.case import Case
from planner.solving.clock import Clock, Progress
from planner.solving.solve import Settings, solve_case
from planner.studies.futures import futures
from planner.studies.hedge import Hedge, Hedging
from planner.studies.orders import first_order, holding
from planner.studies.remedies import diagnosed
from planner.studies.runner import Runner
from planner.verify.audit import audit


@dataclass(frozen=True)
class Planned:
    plan: PlanDocument
    hedge: Hedge | None = None
    """Where the case has scenarios."""


def plan_case(
    case: Case, settings: Settings, listener: Callable[[Progress], None] | None = None, jobs: int | None = 1
) -> Planned:
    """An impossible case raises `DiagnosedError`. `jobs` is for the scenarios' solves; None uses every core."""
    clock, scenarios = Clock(settings.time_limit_s, listener), futures(case)
    try:
        free = solve_case(case, settings, listener)
    except InfeasibleError as error:
        raise diagnosed(case, error.args[0], clock) from None
    if not scenarios:
        return Planned(free)
    if free.stopped_by == "interrupt":
        return Planned(
            free.model_copy(update={"warnings": ("The scenarios were not weighed.", *free.warnings)})
        )
    with Runner(
        settings, jobs=jobs, listener=lambda done, _: clock.tell(f"Scenarios, {done} solved")
    ) as runner:
        hedging = Hedging(case, scenarios, runner, clock)
        hedge = hedging.choose()
    expected = money(hedge.expected_cost, hedge.currency)
    note = f"The first order is chosen across the scenarios, for an expected cost of {expected}."
    if first_order(free.design) == hedge.order:
        return Planned(free.model_copy(update={"warnings": (note, *free.warnings)}), hedge)

    last = replace(settings, baselines=False, time_limit_s=max(clock.left_s, settings.time_limit_s / 10))
    try:
        held = solve_case(with_settings(case, holding(case, hedge.order)), last, listener)
    except InfeasibleError:
        at, likeliest = max(enumerate(scenarios), key=lambda pair: pair[1].weight)
        note += (
            f' It cannot serve the case as written, so every figure here is for scenario "{likeliest.name}".'
        )
        proof = Proof(hedging.own[at].lower_bound or 0, "effort", Baselines(), (note,))
        return Planned(compose(audit(likeliest.case, hedging.held[hedge.order][at].design), proof), hedge)
    alone = money(free.cost.objective, free.currency)
    note += f" The figures here are for the case as written, which alone could be met for {alone}."
    proof = Proof(free.cost.lower_bound, "effort", free.baselines, (note,))
    return Planned(compose(audit(case, held.design), proof), hedge)
