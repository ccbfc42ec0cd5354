"""A saved plan keeps opening, and no figure in it can be changed unnoticed."""

import json
from pathlib import Path

from planner.loading.case import load_case
from planner.plan.check import plan_faults
from planner.plan.document import PlanDocument, read_plan

STORED = Path(__file__).parent / "stored"


def test_a_plan_in_format_1_still_opens_and_holds(cli):
    result = cli("check", STORED / "case.yaml", STORED / "plan.json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert read_plan(STORED / "plan.json").cost.objective == round(100_000 - 60_000 / 1.21, 2)


def figures(value, path=""):
    """Each number, as its path, its holder and its key. The rows of a table share their paths."""
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, each in entries:
        here = f"{path}.{key}" if isinstance(key, str) else path
        if type(each) in (int, float):
            yield here, value, key
        yield from figures(each, here)


def test_check_notices_a_change_to_any_figure():
    case, data = load_case(STORED / "case.yaml"), json.loads((STORED / "plan.json").read_text())
    # The design is the decision itself, and the bound and a baseline's split of its cash come from the search.
    stated = {
        path: at for path, *at in figures(data) if not path.startswith(".design") and "_by_year" not in path
    }
    unnoticed = []
    for path, (holder, key) in stated.items():
        true, holder[key] = holder[key], holder[key] + 1 + abs(holder[key]) // 100
        if path != ".format" and not plan_faults(case, PlanDocument.model_validate(data)):
            unnoticed.append(path)
        holder[key] = true
    assert len(stated) > 100
    assert plan_faults(case, PlanDocument.model_validate(data)) == []
    assert unnoticed == []


def test_check_notices_a_better_grade():
    plan = read_plan(STORED / "plan.json").model_copy(update={"grade": "ready to order"})
    assert "grade" in plan_faults(load_case(STORED / "case.yaml"), plan)[0]
