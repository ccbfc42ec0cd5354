"""Each workload's calls by year and time band."""

from dataclasses import dataclass
from math import inf

import numpy as np

from planner.arrays import Floats
from planner.demand.hours import SLOT_HOURS_PER_YEAR, Band, cut_into_bands, day_shares, levelled
from planner.demand.lengths import Lengths
from planner.schema.case import CaseSpec
from planner.schema.workload import Latency, Workload

NOMINAL_FIRST_TOKEN_S, NOMINAL_PER_TOKEN_S = 1.0, 0.03
LONGEST_BATCH_RUN_S = 1800.0


@dataclass(frozen=True)
class Limits:
    """What the model server must achieve. An absent limit is infinite."""

    first_token_s: float
    per_token_s: float
    response_s: float
    miss_share: float
    """The share of calls that may exceed each limit."""


@dataclass(frozen=True)
class Traffic:
    """One workload's demand. Arrays have a row for each year and a column for each band."""

    name: str
    card: Workload
    inputs: Lengths
    outputs: Lengths
    limits: Limits
    requests: Floats
    """In all the band's hours."""
    hour_requests_per_s: Floats
    """In the band's busiest hour."""
    peak_factor: float

    @property
    def calls_per_request(self) -> float:
        """Retries included."""
        return self.card.calls_per_request * (1 + self.card.retries)

    @property
    def calls(self) -> Floats:
        return self.requests * self.calls_per_request

    @property
    def hour_calls_per_s(self) -> Floats:
        return self.hour_requests_per_s * self.calls_per_request

    @property
    def peak_calls_per_s(self) -> Floats:
        """In the band's busiest minute."""
        return self.hour_calls_per_s * self.peak_factor

    @property
    def context_tokens(self) -> float:
        """The longest call, input and output together."""
        return self.inputs.max + self.outputs.max

    @property
    def reuse_share(self) -> float:
        return self.card.reuse.share if self.card.reuse else 0.0

    @property
    def warm_share(self) -> float:
        """The share of calls that start with a prefix seen before."""
        reuse = self.card.reuse
        if reuse is None or reuse.share == 0:
            return 0.0
        return 1 - ((1 - reuse.share) / 2 if reuse.cold is None else reuse.cold)

    @property
    def prefix_share(self) -> float:
        """The share of a warm call's input that was seen before."""
        return min(1.0, self.reuse_share / self.warm_share) if self.warm_share else 0.0


@dataclass(frozen=True)
class Demand:
    """The whole case's demand."""

    years: int
    bands: tuple[Band, ...]
    traffic: tuple[Traffic, ...]

    @classmethod
    def of(cls, spec: CaseSpec) -> "Demand":
        slot_rates = np.array([_slot_requests_per_s(card) for card in spec.workloads.values()])
        bands = cut_into_bands(slot_rates)
        traffic = tuple(
            _traffic(name, card, rates, bands, spec.years)
            for (name, card), rates in zip(spec.workloads.items(), slot_rates, strict=True)
        )
        return cls(spec.years, bands, traffic)

    def named(self, workload: str) -> Traffic:
        return next(each for each in self.traffic if each.name == workload)


def nominal_response_s(card: Workload) -> float:
    """The wait that concurrent users are taken to have. No limit enters it, so none changes demand."""
    return card.calls_per_request * (NOMINAL_FIRST_TOKEN_S + card.output_tokens.mean * NOMINAL_PER_TOKEN_S)


def batch_run_s(deadline_s: float) -> float:
    """The part of a deadline that is kept for running a request. It may wait for the rest."""
    return min(deadline_s / 2, LONGEST_BATCH_RUN_S)


def _batch_wait_s(latency: Latency) -> float:
    return latency.deadline - batch_run_s(latency.deadline) if latency.deadline else 0.0


def _slot_requests_per_s(card: Workload) -> Floats:
    shares, demand = day_shares(card.hours), card.demand
    if demand.requests_per_day is not None:
        per_day = demand.requests_per_day
    elif demand.users is not None:
        per_day = demand.users * (demand.requests_per_user_per_day or 0)
    else:
        per_s = demand.requests_per_second
        if per_s is None:
            per_s = (demand.concurrent_users or 0) / ((demand.think_time or 0) + nominal_response_s(card))
        per_day = per_s * 3600 / shares.max()
    if card.latency.deadline:
        shares = levelled(shares, _batch_wait_s(card.latency) / 3600)
    day = shares * per_day / 3600
    return np.concatenate([day, np.zeros(24) if card.hours == "office" else day])


def _traffic(name: str, card: Workload, slot_rates: Floats, bands: tuple[Band, ...], years: int) -> Traffic:
    slots = [list(band.slots) for band in bands]
    growth = (1 + card.growth) ** np.arange(years, dtype=float)
    latency = card.latency
    response_s = batch_run_s(latency.deadline) if latency.deadline else latency.response
    return Traffic(
        name=name,
        card=card,
        inputs=Lengths.of(card.input_tokens),
        outputs=Lengths.of(card.output_tokens),
        limits=Limits(
            latency.first_token or inf,
            latency.per_token or inf,
            response_s or inf,
            1 - latency.percentile / 100,
        ),
        requests=np.outer(growth, [slot_rates[each] @ SLOT_HOURS_PER_YEAR[each] * 3600 for each in slots]),
        hour_requests_per_s=np.outer(growth, [slot_rates[each].max() for each in slots]),
        # Work that may wait spreads the busiest minute over that wait.
        peak_factor=1 + (card.peak_factor - 1) * 60 / (60 + _batch_wait_s(latency)),
    )
