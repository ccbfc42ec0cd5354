"""The JSON Schema of a case file as it is written, not as it is stored."""

from typing import Any

from pydantic.json_schema import models_json_schema

from planner.schema.base import Record
from planner.schema.case import CaseSpec
from planner.schema.catalog import ENTRY_TYPES


def case_schema() -> dict[str, Any]:
    """It checks keys and forms. Names, units and the agreement of keys are left to `planner validate`."""
    records: list[type[Record]] = [CaseSpec, *ENTRY_TYPES.values()]
    _, schema = models_json_schema([(each, "validation") for each in records])
    definitions = schema["$defs"]
    for definition in definitions.values():
        for key in definition["properties"].values():
            key.pop("title", None)
            if key.get("default", ()) in (None, {}):
                del key["default"]
    # Stored units are not written ones, and a record's default is given by its own keys.
    definitions["Reuse"]["properties"]["interval"]["default"] = (
        f"{definitions['Reuse']['properties']['interval']['default']} s"
    )
    case = definitions.pop(CaseSpec.__name__)
    for key in (*case["properties"].values(), *definitions["Workload"]["properties"].values()):
        if "$ref" in key:
            key.pop("default", None)

    kinds = {}
    for kind, entry_type in ENTRY_TYPES.items():
        # An override gives only the keys that it changes, so an editor cannot require any.
        entry = definitions[entry_type.__name__]
        entry["x-required-if-new"] = [key for key in entry.pop("required") if key != "id"]
        kinds[kind] = {"type": "object", "additionalProperties": {"$ref": f"#/$defs/{entry_type.__name__}"}}
    case["properties"]["catalog"] |= {"properties": kinds, "additionalProperties": False}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **case,
        "title": "Planner case",
        "description": "Workloads, sites and limits, for `planner solve`.",
        "patternProperties": {"^x-": {"description": "Ignored: a place for anchors."}},
        "$defs": definitions,
    }
