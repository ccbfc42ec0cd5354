"""What `planner solve` does: one solve, or the study that the case turns out to need."""

from collections.abc import Callable

from planner.errors import InfeasibleError
from planner.plan.document import PlanDocument
from planner.schema.case import Case
from planner.solving.clock import Clock, Progress
from planner.solving.solve import Settings, solve_case
from planner.studies.remedies import diagnosed


def plan_case(
    case: Case, settings: Settings, listener: Callable[[Progress], None] | None = None
) -> PlanDocument:
    clock = Clock(settings.time_limit_s, listener)
    try:
        return solve_case(case, settings, listener)
    except InfeasibleError as error:
        raise diagnosed(case, str(error), clock) from None
