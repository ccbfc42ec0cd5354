"""Checks a saved plan: its design against the case, and its figures against its design."""

from collections.abc import Iterator
from math import isclose
from typing import Any

from planner.factory.ledger import present_value
from planner.plan.compose import Proof, compose
from planner.plan.document import PlanDocument
from planner.schema.case import Case
from planner.verify.audit import audit

# Wording and provenance may change between releases without the plan being wrong.
_PROSE = {
    "rule", "basis", "price_source", "price_date", "price_basis", "price_evidence", "unit", "action",
    "name", "planner_version", "catalog_date", "case_digest", "assumptions", "warnings", "design", "task",
}  # fmt: skip
# Figures that rest on predicted speeds, whose last digits may differ between machines.
_PREDICTED = ("latency", "stages", "capacity", "cache", "reuse", "carried", "users_carried", "utilisation")
_PREDICTED_CASH = (".chargeback.", ".amount")


def plan_faults(case: Case, saved: PlanDocument) -> list[str]:
    checked = audit(case, saved.design)
    faults = [fault.message for fault in checked.faults]
    if unsound := list(_baseline_faults(case, saved)):
        return faults + unsound
    proof = Proof(saved.cost.lower_bound, saved.stopped_by, saved.baselines, (), saved.optimum_objective)
    stated, recomputed = saved.model_dump(mode="json"), compose(checked, proof).model_dump(mode="json")
    for row in saved.workloads:
        if abs(sum(part for _, part in row.chargeback) - row.cost) > 0.005:
            faults.append(f'The chargeback of "{row.workload}" does not add up to its cost.')
    return faults + [
        difference
        for key in stated
        if key not in _PROSE
        for difference in _differences(key, stated[key], recomputed[key])
    ]


def _baseline_faults(case: Case, saved: PlanDocument) -> Iterator[str]:
    """A baseline's design is not stored, so its figures can be held only to each other and to the plan's bound."""
    for name, baseline in saved.baselines:
        if baseline is None:
            continue
        parts = [each for each in (baseline.upfront_by_year, baseline.by_use_by_year) if each is not None]
        if any(len(each) != case.spec.years for each in (baseline.by_year, *parts)) or len(parts) == 1:
            yield f"baselines.{name} does not have the case's {case.spec.years} years."
            continue
        worth = present_value(case.spec.finance, list(baseline.by_year), baseline.residual_value)
        if abs(worth - baseline.objective) > 0.005:
            yield f"baselines.{name}.objective is {baseline.objective:,}, and its cash gives {worth:,}."
        elif baseline.objective < saved.cost.lower_bound:
            yield f"baselines.{name}.objective is below cost.lower_bound."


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
        predicted = not path.startswith("cost") and any(f".{word}" in f".{path}" for word in _PREDICTED)
        cents = 0.05 if any(word in path for word in _PREDICTED_CASH) else 0
        if not isclose(
            stated, recomputed, rel_tol=1e-3 if predicted else 1e-4 if cents else 1e-10, abs_tol=cents or 1e-9
        ):
            yield f"{path} is {stated:,}, and recomputing gives {recomputed:,}."
    elif stated != recomputed:
        yield f"{path} is {stated!r}, and recomputing gives {recomputed!r}."
