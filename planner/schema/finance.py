"""How a case counts money."""

from typing import Annotated, Literal

from planner.schema.base import Record
from planner.schema.units import RATE, YEARS, YearlyChange
from planner.schema.words import Chosen, Several

MAX_YEARS = 30

Category = Literal[
    "servers", "memory", "cache", "storage", "network", "management", "facility", "energy",
    "software", "support", "staff", "cloud-gpu", "cloud-api", "frontier", "egress",
]  # fmt: skip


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
