"""The case file, and the loaded case."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from planner.schema.base import Record
from planner.schema.catalog import Catalog
from planner.schema.workload import Placement, Workload

Category = Literal[
    "servers", "memory", "cache", "storage", "network", "management", "facility", "energy",
    "software", "support", "staff", "cloud-gpu", "cloud-api", "frontier", "egress",
]  # fmt: skip

DEFAULT_POLICY: dict[str, tuple[Placement, ...]] = {
    "public": ("private", "cloud-gpu", "cloud-api", "frontier"),
    "internal": ("private", "cloud-gpu", "cloud-api"),
    "confidential": ("private", "cloud-gpu"),
    "restricted": ("private",),
}


class Finance(Record):
    """How money is counted."""

    discount_rate: float = 0.08
    hardware_life_years: int = 5
    api_price_change: float = 0
    """A year, as are the other changes."""
    rental_price_change: float = 0
    hardware_price_change: float = 0
    electricity_price_change: float = 0
    wage_change: float = 0
    leave_out: tuple[Category, ...] = ()
    """Cost categories to omit."""


class OwnedServers(Record):
    """Servers that are already at a site. They cost nothing to buy, and may be retired early."""

    server: str
    """An id in the server catalog."""
    count: int = 1
    age_years: int = 0
    """Whole years of their life that are used up when the plan starts."""


class Site(Record):
    """A place for owned equipment."""

    power: float | None = None
    """Limit on the equipment's maximum draw."""
    rack_power: float | None = None
    """Limit on one rack's maximum draw."""
    racks: int | None = None
    cooling: Literal["air", "liquid"] = "air"
    """A liquid-cooled site also takes air-cooled servers."""
    pue: float | None = None
    """Default: the catalog's rule."""
    electricity_per_kwh: float | None = None
    """Default: the catalog's price."""
    colocation_per_kw_month: float | None = None
    """On maximum draw. Default: the catalog's price. Write 0 for a room that is already paid for."""
    owned: tuple[OwnedServers, ...] = ()


class Allow(Record):
    """Narrows the choice. An absent key allows all."""

    placements: tuple[Placement, ...] | None = None
    gpus: tuple[str, ...] | None = None
    """Owned and rented alike."""
    servers: tuple[str, ...] | None = None
    """Classes that may be bought."""
    cloud_gpus: tuple[str, ...] | None = None
    providers: tuple[str, ...] | None = None
    """Of rented GPUs and APIs."""
    shared_caches: tuple[str, ...] | None = None
    weights: tuple[Literal["native", "bf16", "fp8", "nvfp4", "mxfp4", "int4"], ...] = ("native", "fp8")
    """Precisions. Four-bit copies of a wider model must be asked for, because they change its answers."""
    kv: tuple[Literal["bf16", "fp8"], ...] = ("bf16", "fp8")
    """Precisions of the KV cache."""


class CaseSpec(Record):
    """What a case file says. Times are held in seconds, power in watts and shares as fractions."""

    format: Literal[1] = 1
    name: str = ""
    years: int = 5
    finance: Finance = Finance()
    sites: dict[str, Site] = Field(default_factory=lambda: {"colocation": Site(cooling="liquid")})
    """Absent: one colocation site without limits."""
    allow: Allow = Allow()
    policy: dict[str, tuple[Placement, ...]] = Field(default_factory=dict)
    """The placements that a privacy class allows. Redefines a class or adds one."""
    safety_margin: float | None = None
    """Hardware is sized as if this much slower than predicted. Default: the model's measured error."""
    calibration: str | None = None
    """A file written by `planner calibrate`, relative to the case."""
    catalog: dict[str, dict[str, dict[str, Any]]] = Field(default_factory=dict)
    """Adds entries, or overrides fields of shipped ones."""
    workloads: dict[str, Workload]

    def placements_for(self, workload: str) -> tuple[Placement, ...]:
        """Where a workload may run, by its privacy class and `allow`."""
        by_class = (DEFAULT_POLICY | self.policy)[self.workloads[workload].privacy]
        allowed = self.allow.placements
        return tuple(each for each in by_class if allowed is None or each in allowed)


@dataclass(frozen=True)
class Case:
    """A checked case with its catalog. Every name in `spec` is a key of `catalog`, as spelt there."""

    spec: CaseSpec
    catalog: Catalog
    folder: Path
    """Paths in the case are relative to this."""
    assumptions: tuple[str, ...] = ()
    """Defaults that reading the case relied on."""
    warnings: tuple[str, ...] = ()
