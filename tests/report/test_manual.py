from planner.plan.document import PlanDocument
from tests.conftest import ROOT


def test_the_manual_names_every_key_of_a_plan():
    schema, page = (
        PlanDocument.model_json_schema(),
        (ROOT / "docs" / "outputs.md").read_text(encoding="utf-8"),
    )
    keys = {key for record in (schema, *schema["$defs"].values()) for key in record.get("properties", ())}
    assert not {key for key in keys if f"`{key}`" not in page and f"### {key}\n" not in page}
