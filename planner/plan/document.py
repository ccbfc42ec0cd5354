"""The stored form of a plan, as in `plan.json`. Money is in `currency`, times in seconds, years from 1."""

import json
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from planner.decoding import read_text
from planner.errors import InputError, Problem
from planner.factory.design import Design
from planner.plan.service_rows import PlacementRow, PoolRow, ReuseRow, Times
from planner.schema.base import Record

FORMAT = 1
_MOST_BYTES = 200_000_000

StoppedBy = Literal["gap", "effort", "time limit", "interrupt"]


class Cost(Record):
    objective: float
    lower_bound: float
    gap: float
    cash_total: float
    by_year: tuple[float, ...]
    by_category: dict[str, float]
    residual_value: float
    """The unused life of hardware at the end, undiscounted."""


class Baseline(Record):
    objective: float
    left: tuple[str, ...]
    """Workloads that cannot go there, and stay at their best."""
    by_year: tuple[float, ...]
    residual_value: float


class Baselines(Record):
    all_private: Baseline | None = None
    all_cloud: Baseline | None = None
    all_frontier: Baseline | None = None


class SiteRow(Record):
    site: str
    year: int
    peak_kw: float
    racks: int
    nodes: int
    host_cache_gb: float
    shared_cache_tb: float
    size: str


class BomRow(Record):
    year: int
    site: str | None
    category: str
    item: str
    quantity: float
    unit_price: float | None
    total: float | None
    rule: str
    price_source: str | None
    price_date: str | None
    price_basis: str | None
    price_evidence: str | None
    product: str
    unit: str
    capital: bool


class WorkloadRow(Record):
    workload: str
    cost: float
    per_million_tokens: float
    per_million_computed_tokens: float
    per_million_output_tokens: float
    privacy: str
    limits: Times
    percentile: float


class BandRow(Record):
    band: str
    hours_per_year: float
    working_day_hours: tuple[int, ...]
    rest_day_hours: tuple[int, ...]


class PlanDocument(Record):
    format: Literal[1] = 1
    status: Literal["optimal", "feasible"]
    stopped_by: StoppedBy
    name: str
    decision: str
    currency: str
    planner_version: str
    case_digest: str
    cost: Cost
    baselines: Baselines
    placements: tuple[PlacementRow, ...]
    pools: tuple[PoolRow, ...]
    reuse: tuple[ReuseRow, ...]
    sites: tuple[SiteRow, ...]
    bom: tuple[BomRow, ...]
    workloads: tuple[WorkloadRow, ...]
    bands: tuple[BandRow, ...]
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    design: Design


def read_plan(path: Path) -> PlanDocument:
    def refusal(cause: str, line: int | None = None, key: str | None = None) -> Problem:
        return Problem(cause, str(path), line, key=key)

    try:
        data = json.loads(read_text(path, _MOST_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(refusal(f"is not a plan in JSON: {error.msg}.", error.lineno)) from error
    except (RecursionError, ValueError) as error:
        raise InputError(refusal("is not a plan: it is nested too deeply or has a huge number.")) from error
    if not isinstance(data, dict) or "design" not in data:
        raise InputError(refusal("is not a plan. Give the plan.json that `planner solve --out` writes."))
    if data.get("format") != FORMAT:
        raise InputError(
            refusal(f"is {data.get('format')!r}, and this planner reads {FORMAT}.", key="format")
        )
    try:
        return PlanDocument.model_validate(data)
    except ValidationError as error:
        faults = error.errors()[:20]
        raise InputError(refusal(f"{f['msg']}.", key=".".join(map(str, f["loc"]))) for f in faults) from error
