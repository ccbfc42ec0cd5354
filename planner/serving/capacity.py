"""The load that replicas carry within the limits, and straight lines under it for the program."""

from dataclasses import dataclass

import numpy as np

from planner.arrays import Columns, Flags, Floats, Ints
from planner.performance.step import Replicas
from planner.serving.calls import Caller, Work
from planner.serving.latency import within_limits
from planner.serving.pressure import Pressure, most_arrivals_per_step, pressure_at

# Pool sizes at which the load per replica is computed. It is linear between them, and flat beyond.
POOL_SIZES = np.array([1, 2, 3, 5, 8, 16, 64])
# Loads lie on one fixed grid, so that a tighter limit can never come out with a higher one.
_STEPS_PER_HALVING, _TOP = 64, 1023
_COUNTS = np.arange(POOL_SIZES[-1] + 1)
_TO_TOTALS = np.array([np.interp(_COUNTS, POOL_SIZES, unit) for unit in np.eye(len(POOL_SIZES))]) * _COUNTS


@dataclass(frozen=True)
class _Search:
    fleet: Replicas
    work: Work
    caller: Caller
    slowdown: float

    def take(self, rows: Ints) -> "_Search":
        return _Search(self.fleet.take(rows), self.work.take(rows), self.caller.take(rows), self.slowdown)

    def highest(self, replicas: int, holds: Ints, fails: Ints, known_rates: Floats) -> tuple[Ints, Floats]:
        """Bisect between grid points known to hold and to fail. Returns the point and its rate."""
        holds, rates = holds.copy(), known_rates.copy()
        rows = np.flatnonzero(fails - holds > 1)
        search, low, high = self.take(rows), holds[rows], fails[rows]
        top = most_arrivals_per_step(search.fleet, search.work)
        while np.any(high - low > 1):
            middle = (low + high) // 2
            state, met = search.at(top, middle, replicas)
            met &= middle > low
            rates[rows] = np.where(met, state.calls_per_s / self.slowdown, rates[rows])
            low, high = np.where(met, middle, low), np.where(met, high, middle)
        holds[rows] = low
        return holds, rates

    def at(self, top: Floats, point: Ints, replicas: int) -> tuple[Pressure, Flags]:
        arrivals = top * np.exp2((point - _TOP) / _STEPS_PER_HALVING)
        state = pressure_at(self.fleet, self.work, arrivals, np.asarray(float(replicas)))
        return state, within_limits(self.caller, state, self.slowdown)


def rates_per_replica(
    fleet: Replicas, work: Work, caller: Caller, slowdown: float, enough: float | Floats = np.inf
) -> Floats:
    """Calls a second of `work` that each replica carries while `caller` keeps its limits.

    A column for each of `POOL_SIZES`. Zero where even an idle replica is too slow. Where one replica
    carries `enough`, the gain of larger pools is left out, since nothing would use it.
    """
    whole = _Search(fleet, work, caller, slowdown)
    rates = np.zeros((len(work.new_tokens), len(POOL_SIZES)))
    bottom = np.zeros(len(rates), dtype=int)
    idle, met = whole.at(most_arrivals_per_step(fleet, work), bottom, 1)
    alone, rates[:, 0] = whole.highest(1, bottom, met * _TOP + 1, met * idle.calls_per_s / slowdown)
    rows = np.flatnonzero(met & (rates[:, 0] < enough))
    search, last = whole.take(rows), len(POOL_SIZES) - 1
    found = {0: (alone[rows], rates[rows, 0]), last + 1: (np.full(len(rows), _TOP), np.zeros(len(rows)))}
    # A larger pool carries at least as much a replica, so each answer brackets the next.
    for column in (last, last // 2, *range(1, last // 2), *range(last // 2 + 1, last)) if len(rows) else ():
        holds, known_rates = found[max(done for done in found if done < column)]
        fails = found[min(done for done in found if done > column)][0] + 1
        found[column] = search.highest(int(POOL_SIZES[column]), holds, fails, known_rates)
        rates[rows, column] = found[column][1]
    return np.maximum.accumulate(rates, axis=1)


@dataclass(frozen=True)
class Need(Columns):
    """Replicas for a share x of a workload: `headroom + x * load`, and at least `least`.

    Capacity is convex in the number of replicas, because larger pools queue less. This is the line
    through the two counts nearest the whole workload: exact there, and on the safe side elsewhere.
    Arrays are by row, year and band.
    """

    load: Floats
    headroom: Floats
    least: Floats

    def whole(self, factor: float = 1) -> Floats:
        """The replicas for all of the workload, if its load is this many times larger."""
        return np.maximum(np.ceil(self.load * factor + self.headroom - 1e-9), self.least)

    @classmethod
    def of(cls, rates: Floats, calls_per_s: Floats) -> "Need":
        totals, top_rate = rates @ _TO_TOTALS, rates[:, -1:]
        demand, rows = calls_per_s.reshape(1, -1), np.arange(len(rates))[:, None]
        below = np.zeros((len(rates), demand.size), dtype=int)
        for stride in (32, 16, 8, 4, 2, 1):
            below += stride * (totals[rows, below + stride] < demand)
        beyond = demand > totals[:, -1:]
        count = np.where(beyond, np.ceil(demand / top_rate), below + 1)
        total = np.where(beyond, count * top_rate, totals[rows, below + 1])
        slope = np.where(beyond, top_rate, np.minimum(total - totals[rows, below], top_rate))
        # Where capacity is not convex the line is lowered, as far as that costs the whole workload nothing.
        safe = np.max([size - size * rates[:, [at]] / slope for at, size in enumerate(POOL_SIZES)], axis=0)
        headroom = np.maximum(np.clip(safe, count - total / slope, count - demand / slope - 1e-7), 0).round(8)
        # Failing that, it holds only from some pool size up.
        least = np.ones_like(headroom)
        for column, size in enumerate(POOL_SIZES[:-1]):
            over = (size < count) & (slope * (size - headroom) > size * rates[:, [column]] * 1.005)
            least = np.where(over, np.minimum(POOL_SIZES[column + 1], count), least)
        shape = (len(rates), *calls_per_s.shape)
        return cls((demand / slope).reshape(shape), headroom.reshape(shape), least.reshape(shape))


def load_beside(need: Need, rates: Floats, calls_per_s: Floats) -> Floats:
    """The load of a workload in a pool where another's limits allow it only these rates."""
    totals = np.maximum(rates * POOL_SIZES, 1e-9)[:, None, None, :]
    usable = (POOL_SIZES - need.headroom[..., None]) * (need.least[..., None] <= POOL_SIZES)
    return np.asarray(np.maximum(need.load, calls_per_s * (usable / totals).max(axis=-1)))
