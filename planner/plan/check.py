"""Checks a saved plan: its design against the case, and its figures against its design."""

from collections.abc import Iterator
from math import isclose
from typing import Any

from planner.plan.compose import Proof, compose
from planner.plan.document import PlanDocument
from planner.schema.case import Case
from planner.verify.audit import audit

_TABLES = ("cost", "placements", "pools", "reuse", "sites", "bom", "workloads")
# Wording and provenance may change between releases without the plan being wrong.
_PROSE = {"rule", "basis", "price_source", "price_date", "price_basis", "price_evidence", "unit"}
_PREDICTED = ("latency", "stages", "capacity", "cache", "reuse")


def plan_faults(case: Case, saved: PlanDocument) -> list[str]:
    checked = audit(case, saved.design)
    faults = [fault.message for fault in checked.faults]
    proof = Proof(saved.cost.lower_bound, saved.stopped_by, saved.baselines)
    stated, recomputed = saved.model_dump(mode="json"), compose(checked, proof).model_dump(mode="json")
    return faults + [
        difference for key in _TABLES for difference in _differences(key, stated[key], recomputed[key])
    ]


def _differences(path: str, stated: Any, recomputed: Any) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(recomputed, dict):
        for key in recomputed | stated:
            if key not in _PROSE:
                yield from _differences(f"{path}.{key}", stated.get(key), recomputed.get(key))
    elif isinstance(stated, list) and isinstance(recomputed, list):
        if len(stated) != len(recomputed):
            yield f"{path} has {len(stated)} entries, and recomputing gives {len(recomputed)}."
        else:
            for index, pair in enumerate(zip(stated, recomputed, strict=True)):
                yield from _differences(f"{path}[{index}]", *pair)
    elif isinstance(stated, int | float) and isinstance(recomputed, int | float):
        predicted = any(f".{word}" in f".{path}" for word in _PREDICTED)
        if not isclose(stated, recomputed, rel_tol=1e-3 if predicted else 1e-10, abs_tol=1e-6):
            yield f"{path} is {stated:,}, and recomputing gives {recomputed:,}."
    elif stated != recomputed:
        yield f"{path} is {stated!r}, and recomputing gives {recomputed!r}."
