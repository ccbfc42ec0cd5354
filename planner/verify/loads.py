"""Each pool's real mixture of traffic, evaluated with the exact performance model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from planner.demand.traffic import Demand, Traffic
from planner.factory.design import Assignment, Design, Pool
from planner.performance import layouts
from planner.performance.step import Replicas
from planner.schema.case import Case
from planner.serving.calls import Calls, calls_on
from planner.serving.pool import Members
from planner.serving.reuse import CacheSetting
from planner.serving.sizing import Sizing, measurements
from planner.verify.fault import TOLERANCE, Fault


@dataclass(frozen=True)
class Seat:
    """One workload in one pool, in the busiest minute of one band."""

    sent: Assignment
    pool: Pool
    band: int
    traffic: Traffic
    tested_requests_per_s: float | None

    @property
    def key(self) -> tuple[str, int, int]:
        return self.pool.name, self.pool.year, self.band

    @property
    def calls_per_s(self) -> float:
        return float(self.traffic.peak_calls_per_s[self.pool.year - 1, self.band]) * self.sent.shares[self.band]

    @property
    def tested_replicas(self) -> float:
        rate = self.tested_requests_per_s
        return self.calls_per_s / self.traffic.calls_per_request / rate if rate else 0.0


class Loads:
    """`predicted` are the seats that rest on the model, in the order of the rows of `calls`."""

    def __init__(self, case: Case, demand: Demand, sizing: Sizing, design: Design) -> None:
        self.case, self.demand, self.sizing, self.design = case, demand, sizing, design
        self.seats = list(self._seats())
        self.predicted = [seat for seat in self.seats if seat.tested_requests_per_s is None]
        kinds: dict[tuple[str, CacheSetting], list[int]] = {}
        for row, seat in enumerate(self.predicted):
            kinds.setdefault((seat.traffic.name, seat.sent.cache), []).append(row)
        self.predicted = [self.predicted[row] for rows in kinds.values() for row in rows]
        venues = [seat.pool.venue(case.catalog) for seat in self.predicted]
        placed = [(seat.pool.layout, venue) for seat, venue in zip(self.predicted, venues, strict=True)]
        self.replicas = [layout.on(case.catalog, venue) for layout, venue in placed]
        self.fleet = Replicas.of(self.replicas, sizing.calibration)
        links = np.array([venue.restore_link(layout.gpus) for layout, venue in placed])
        parts, start = [], 0
        for (workload, cache), rows in kinds.items():
            span = np.arange(start, start := start + len(rows))
            parts.append(calls_on(self.fleet.take(span), links[span], demand.named(workload), cache))
        self.calls = Calls.stack(parts) if parts else None

    def _seats(self) -> Iterator[Seat]:
        for sent in self.design.assignments:
            if (pool := self.design.pool_of(sent)) is not None:
                traffic = self.demand.named(sent.workload)
                tests = measurements(self.case, traffic).get((pool.layout.model, pool.venue(self.case.catalog).gpu), [])
                rate = next((test.requests_per_second for test in tests if test.gpus == pool.layout.gpus), None)
                seats = (Seat(sent, pool, band, traffic, rate) for band in range(len(sent.shares)))
                yield from (seat for seat in seats if seat.calls_per_s > 0)

    def members(self, lost: Mapping[int, int] | None = None) -> Members | None:
        """A row for each predicted seat. Each sees its pool less the replicas that it must survive losing."""
        if self.calls is None:
            return None
        pools = {key: index for index, key in enumerate(dict.fromkeys(seat.key for seat in self.predicted))}
        replicas = [seat.pool.replicas[seat.band] - (lost or {}).get(id(seat), 0) for seat in self.predicted]
        return Members(
            self.fleet,
            self.calls,
            pool=np.array([pools[seat.key] for seat in self.predicted]),
            calls_per_s=np.array([seat.calls_per_s for seat in self.predicted]),
            replicas=np.maximum(np.array(replicas, dtype=float), 1),
        )

    def lost_replicas(self, seat: Seat) -> int:
        """In the worst single failure that the workload must survive."""
        if seat.traffic.card.survive != "node":
            return int(seat.traffic.card.survive == "replica")
        pool = seat.pool
        nodes = [
            node
            for packing in self.design.packings
            if (packing.year, packing.site, packing.product) == (pool.year, pool.site, pool.product)
            and packing.band in (None, seat.band)
            for node in packing.nodes
        ]
        return max((node.count(pool.name) for node in nodes), default=pool.replicas[seat.band])

    def faults(self) -> Iterator[Fault]:
        lost = {id(seat): self.lost_replicas(seat) for seat in self.seats}
        tested: dict[tuple[str, int, int], float] = {}
        for seat in self.seats:
            tested[seat.key] = tested.get(seat.key, 0) + seat.tested_replicas
        for seat in self.seats:
            working = seat.pool.replicas[seat.band] - lost[id(seat)]
            if working < 1 or tested[seat.key] > working * (1 + TOLERANCE):
                yield self._fault(seat, f"has {max(working, 0)} working replicas, which is too few")
        members = self.members(lost)
        for row, holds in enumerate(members.hold(self.sizing.slowdown, 1 - TOLERANCE) if members else ()):
            seat = self.predicted[row]
            problem = layouts.problem(self.replicas[row])
            if problem or self.fleet.longest_sequence_tokens[row] < seat.traffic.context_tokens:
                yield Fault(f'{seat.pool.name} cannot hold the longest call of "{seat.traffic.name}". {problem or ""}')
            elif tested[seat.key]:
                yield Fault(f"{seat.pool.name} mixes measured and predicted workloads.")
            elif not holds:
                yield self._fault(seat, "misses its latency limits or runs out of memory")

    def _fault(self, seat: Seat, what: str) -> Fault:
        survive = seat.traffic.card.survive
        after = "" if survive == "none" else f", after losing a {survive},"
        when = f"year {seat.pool.year}, {self.demand.bands[seat.band].name}"
        return Fault(f'"{seat.traffic.name}" on {seat.pool.name} ({when}){after} {what}.', overloaded_pool=seat.pool.name)
