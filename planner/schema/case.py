"""The case file, and the loaded case."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from planner.schema.base import Record
from planner.schema.catalog import Catalog
from planner.schema.document import Node
from planner.schema.faults import fault, shown
from planner.schema.hardware import Cooling
from planner.schema.offers import Provider
from planner.schema.units import FACTOR, POWER, RATE, YEARS, PositiveWhole, Price, Watts, Whole, YearlyChange
from planner.schema.words import ByName, Chosen, GpuName, Name, OrBare, Several, Text, named
from planner.schema.workload import Placement, Workload

MAX_YEARS = 30
MAX_WORKLOADS = 2000
MAX_SITES = 100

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

ServerName = Annotated[Name, named("servers")]


class Finance(Record):
    """How money is counted."""

    discount_rate: Annotated[float, RATE.within(0, 1)] = 0.08
    """A year."""
    hardware_life_years: Annotated[int, YEARS.within(1, MAX_YEARS)] = 5
    """Hardware is replaced at this age."""
    api_price_change: YearlyChange = 0
    """Of API prices, a year."""
    rental_price_change: YearlyChange = 0
    """Of rented GPUs, a year."""
    hardware_price_change: YearlyChange = 0
    """Of equipment, a year."""
    electricity_price_change: YearlyChange = 0
    """Of electricity, a year."""
    wage_change: YearlyChange = 0
    """Of staff cost, a year."""
    leave_out: Several[Chosen[Category]] = ()
    """Cost categories to omit."""


class OwnedServers(Record):
    """Servers that are already at a site. They cost nothing to buy, and may be retired early."""

    server: ServerName
    """An id in the server catalog."""
    count: PositiveWhole = 1
    """How many there are."""
    age_years: Annotated[int, YEARS.within(0, MAX_YEARS)] = 0
    """Whole years of their life that are used up when the plan starts."""


class Site(Record):
    """A place for owned equipment."""

    power: Watts | None = None
    """Limit on the equipment's maximum draw."""
    rack_power: Annotated[float, POWER.above(0)] | None = None
    """Limit on one rack's maximum draw."""
    racks: Whole | None = None
    """Limit on the number of racks."""
    cooling: Chosen[Cooling] = "air"
    """A liquid-cooled site also takes air-cooled servers."""
    pue: Annotated[float, FACTOR.within(1, 5)] | None = None
    """Power usage effectiveness. Default: the catalog's rule."""
    electricity_per_kwh: Price | None = None
    """Default: the catalog's price."""
    colocation_per_kw_month: Price | None = None
    """On maximum draw. Default: the catalog's price. Write 0 for a room that is already paid for."""
    owned: Annotated[tuple[OwnedServers, ...], OrBare()] = ()
    """Servers that are already there."""


class Allow(Record):
    """Narrows the choice. An absent key allows all."""

    placements: Several[Chosen[Placement]] | None = None
    """For every workload, within what its privacy class allows."""
    gpus: Several[GpuName] | None = None
    """Owned and rented alike."""
    servers: Several[ServerName] | None = None
    """Classes that may be bought."""
    cloud_gpus: Several[Annotated[Name, named("cloud_gpus")]] | None = None
    """Instances that may be rented."""
    providers: Several[Provider] | None = None
    """Of rented GPUs and APIs."""
    shared_caches: Several[Annotated[Name, named("shared_caches")]] | None = None
    """Write `[]` for none."""
    weights: Several[Chosen[Literal["native", "bf16", "fp8", "nvfp4", "mxfp4", "int4"]]] = ("native", "fp8")
    """Precisions. Four-bit copies of a wider model must be asked for, because they change its answers."""
    kv: Several[Chosen[Literal["bf16", "fp8"]]] = ("bf16", "fp8")
    """Precisions of the KV cache."""

    @field_validator("weights", "kv")
    @classmethod
    def _some_precision(cls, precisions: tuple[str, ...]) -> tuple[str, ...]:
        if not precisions:
            raise fault("is empty.", "Name a precision, or remove the key.")
        return precisions


def _known_format(value: object) -> int:
    if str(value) not in ("1", "1.0"):
        raise fault(f"this planner reads format 1, not {shown(value)}.", "Write 1, or upgrade the planner.")
    return 1


def _counted(things: str, most: int, if_none: str) -> BeforeValidator:
    """Counts before the entries are read, so that too many are refused at once."""

    def check(entries: object) -> object:
        if entries == {}:
            raise fault("is empty.", if_none)
        if isinstance(entries, dict) and len(entries) > most:
            raise fault(f"has {len(entries):,} {things}, past the limit of {most:,}.", "Merge similar ones.")
        return entries

    return BeforeValidator(check)


class CaseSpec(Record):
    """What a case file says. Times are held in seconds, power in watts and shares as fractions."""

    format: Annotated[Literal[1], BeforeValidator(_known_format)] = 1
    """The version of this file format."""
    name: Text = ""
    """The title of the reports."""
    years: Annotated[int, YEARS.within(1, MAX_YEARS)] = 5
    """The length of the plan. A year is 365 days, and year 1 has the stated demand."""
    finance: Finance = Finance()
    """How money is counted."""
    sites: Annotated[
        dict[Name, Site], _counted("sites", MAX_SITES, "Remove the key, or narrow allow.placements.")
    ] = Field(default_factory=lambda: {"colocation": Site(cooling="liquid")})
    """Absent: one colocation site without limits."""
    allow: Allow = Allow()
    """Narrows the choice. An absent key allows all."""
    policy: ByName[dict[Annotated[Name, named("privacy")], Several[Chosen[Placement]]]] = Field(
        default_factory=dict
    )
    """The placements that a privacy class allows. Redefines a class or adds one."""
    safety_margin: Annotated[float, RATE.within(0, 5)] | None = None
    """Hardware is sized as if this much slower than predicted. Default: the model's measured error."""
    calibration: Name | None = None
    """A file written by `planner calibrate`, relative to the case."""
    catalog: dict[str, dict[str, dict[str, Any]]] = Field(default_factory=dict)
    """Adds entries, or overrides fields of shipped ones."""
    workloads: Annotated[dict[Name, Workload], _counted("workloads", MAX_WORKLOADS, "Add a workload.")]
    """The uses of AI to plan for, by name."""

    def placements_for(self, workload: str) -> tuple[Placement, ...]:
        """Where a workload may run, by its privacy class and `allow`."""
        by_class = (DEFAULT_POLICY | self.policy)[self.workloads[workload].privacy]
        allowed = self.allow.placements
        return tuple(each for each in by_class if allowed is None or each in allowed)


@dataclass(frozen=True)
class Case:
    """A checked case with its catalog. Every name in `spec` is a key of `catalog`, as spelt there."""

    spec: CaseSpec
    catalog: Catalog = field(repr=False)
    folder: Path
    """Paths in the case are relative to this."""
    assumptions: tuple[str, ...] = ()
    """Defaults that reading the case relied on."""
    warnings: tuple[str, ...] = ()
    written: Node | None = field(default=None, repr=False, compare=False)
    """The case as its user wrote it, which `with_settings` starts from."""

    @property
    def digest(self) -> str:
        """SHA-256 of the spec. Spelling, order and defaults that are written out do not change it."""
        spec = _canonical(self.spec.model_dump(mode="json", exclude_defaults=True))
        text = unicodedata.normalize("NFC", json.dumps(spec, sort_keys=True, ensure_ascii=False))
        return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def _canonical(value: object) -> object:
    if isinstance(value, dict):
        return {key: _canonical(each) for key, each in value.items()}
    if isinstance(value, list):
        items = [_canonical(each) for each in value]
        # Only a list of numbers, the weights of the hours, has an order that means something.
        in_order = all(isinstance(each, int | float) for each in items)
        return items if in_order else sorted(items, key=lambda each: json.dumps(each, sort_keys=True))
    return int(value) if isinstance(value, float) and value.is_integer() else value
