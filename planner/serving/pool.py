"""The exact, non-linear latency of each workload in pools with a given mixture of traffic."""

from dataclasses import dataclass

import numpy as np

from planner.arrays import Flags, Floats, Ints
from planner.performance.step import Replicas
from planner.serving.calls import Calls, Work
from planner.serving.latency import (
    first_token_tail,
    per_token_tail,
    percentile_s,
    response_tail,
    within_limits,
)
from planner.serving.pressure import Pressure, most_arrivals_per_step, pressure_at


@dataclass(frozen=True)
class Members:
    """A row for each workload in each pool. `pool` says which rows share replicas."""

    fleet: Replicas
    calls: Calls
    pool: Ints
    calls_per_s: Floats
    replicas: Floats

    def pressure(self, slowdown: float = 1.0) -> Pressure:
        """Slower hardware at this rate behaves like this hardware at a higher one, with time stretched."""

        def pooled(values: Floats) -> Floats:
            return np.bincount(self.pool, self.calls_per_s * values)[self.pool]

        total = pooled(np.ones_like(self.calls_per_s))
        work = Work(**{name: pooled(values) / total for name, values in vars(self.calls.work).items()})
        wanted = total * slowdown / self.replicas
        high = most_arrivals_per_step(self.fleet, work)
        low = high * 1e-12
        for _ in range(28):
            middle = np.sqrt(low * high)
            under = pressure_at(self.fleet, work, middle, self.replicas).calls_per_s < wanted
            low, high = np.where(under, middle, low), np.where(under, high, middle)
        return pressure_at(self.fleet, work, low, self.replicas)

    def hold(self, slowdown: float, load_share: float = 1.0) -> Flags:
        return within_limits(self.calls.caller, self.pressure(slowdown * load_share), slowdown)

    def latencies_s(self, state: Pressure) -> dict[str, Floats]:
        tails = {"first_token": first_token_tail, "per_token": per_token_tail, "response": response_tail}
        return {name: percentile_s(tail, self.calls.caller, state) for name, tail in tails.items()}
