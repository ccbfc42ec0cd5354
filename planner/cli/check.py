"""`planner check`."""

import sys
from pathlib import Path

import click

from planner.cli.options import json_option, set_option
from planner.cli.output import echo_json, warn
from planner.errors import CheckError

_MOST_SHOWN = 20


@click.command("check")
@click.argument("case_file", metavar="CASE", type=click.Path(path_type=Path))
@click.argument("plan_file", metavar="PLAN", type=click.Path(path_type=Path))
@set_option
@json_option
def command(case_file: Path, plan_file: Path, settings: tuple[str, ...], as_json: bool) -> None:
    """Recompute a saved plan.json, its cost and every limit, without the solver."""
    from planner.loading.case import load_case
    from planner.plan.check import plan_faults
    from planner.plan.document import read_plan
    from planner.report.figures import money

    case = load_case(case_file, settings)
    plan = read_plan(plan_file)
    if plan.case_digest != case.digest:
        warn(
            "The plan was made for a case that differs from this one, so its bound and baselines may not apply."
        )
    try:
        faults = plan_faults(case, plan)
    except CheckError as error:
        faults = str(error).splitlines()
    if as_json:
        echo_json({"ok": not faults, "objective": plan.cost.objective, "faults": faults})
        sys.exit(CheckError.exit_code if faults else 0)
    if faults:
        more = [f"and {len(faults) - _MOST_SHOWN} more."] if len(faults) > _MOST_SHOWN else []
        raise CheckError("\n  ".join(["The plan does not hold:", *faults[:_MOST_SHOWN], *more]))
    click.echo(
        f"The plan holds: every limit is met, and it costs {money(plan.cost.objective, plan.currency)} as stated."
    )
