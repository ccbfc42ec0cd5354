"""Which pools a program is given: all of some slots, or a shortlist."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from planner.arrays import Floats, Ints
from planner.candidates.options import Options
from planner.formulation.program import grouped
from planner.formulation.selection import PoolChoice


def every_pool(options: Options, routes: Iterable[int]) -> Iterator[PoolChoice]:
    """A slot has a pool for each workload alone, and one that they may share.

    Workloads with the user's own measurement share a further one: their load is known, but not its nature.
    """
    table = options.routes
    for (slot, _), rows in grouped(routes, lambda row: (int(table.slot[row]), int(table.measured[row]))).items():
        by_workload = grouped(rows, lambda row: int(table.workload[row]))
        if len(by_workload) > 1:
            yield PoolChoice(slot, tuple(rows), shared=True)
        for own in by_workload.values():
            yield PoolChoice(slot, tuple(own), shared=False)


def merged(options: Options, pools: Iterable[PoolChoice]) -> tuple[PoolChoice, ...]:
    """Join the entries that are one and the same pool."""
    same = grouped(pools, lambda pool: identity(options, pool))
    return tuple(
        PoolChoice(key[0], tuple(sorted({row for pool in same[key] for row in pool.routes})), same[key][0].shared)
        for key in sorted(same)
    )


def identity(options: Options, pool: PoolChoice) -> tuple[int, int]:
    first = pool.routes[0]
    owner = -1 - options.routes.measured[first] if pool.shared else options.routes.workload[first]
    return pool.slot, int(owner)


class VenueRanking:
    """The routes of one venue, by the GPU-years that they take."""

    def __init__(self, options: Options, routes: Ints) -> None:
        self.options, self.routes = options, routes
        need, self.gpus = options.routes.need.take(routes), options.route_gpus[routes]
        self.workload, self.slot = options.routes.workload[routes], options.routes.slot[routes]
        self.spare = options.spare_replicas[self.workload][:, None]
        self.load, self.headroom = need.load.max(axis=2), need.headroom.max(axis=2)
        whole = np.maximum(np.ceil(self.load + self.headroom - 1e-9), need.least.max(axis=2)) + self.spare
        self.fluid: Floats = self.gpus * self.load.sum(axis=1)
        self.alone: Floats = self.gpus * whole.sum(axis=1) + 1e-3 * self.fluid

    def dedicated(self, workload: int, count: int, model: str | None = None) -> Iterator[PoolChoice]:
        """The best few in whole replicas, and the most efficient, each with its other cache settings."""
        own = np.flatnonzero(self.workload == workload)
        if model is not None:
            own = own[[self.options.slots.model[slot] == model for slot in self.slot[own]]] if len(own) else own
        slots = list(dict.fromkeys(self.slot[own[np.argsort(self.alone[own], kind="stable")]].tolist()))[:count]
        if len(own) and self.load[best := own[self.fluid[own].argmin()]].max() > 1:
            slots.append(int(self.slot[best]))
        for tier in np.unique(self.options.routes.cache[self.routes[own]]) if count > 1 else ():
            within = own[self.options.routes.cache[self.routes[own]] == tier]
            if self.load[best := within[self.alone[within].argmin()]].max() > 1:
                slots.append(int(self.slot[best]))
        for slot in dict.fromkeys(slots):
            yield PoolChoice(slot, tuple(self.routes[own[self.slot[own] == slot]].tolist()), shared=False)

    def shared(self, weights: Mapping[int, float], count: int) -> Iterator[PoolChoice]:
        """Greedily, the pools that save most against a pool each. `weights` says who is likely to be here."""
        paying = np.full(len(self.options.demand.traffic), np.inf)
        np.minimum.at(paying, self.workload, self.alone)
        weight = np.array([weights.get(workload, 0.0) for workload in range(len(paying))])
        groups = self._groups(paying)
        for _ in range(count):
            left = paying.copy()
            for _ in range(len(paying) // 2):
                saving, key, members = max(
                    ((*self._saving(rows, left, weight, key),) for key, rows in groups.items()),
                    default=(0.0, (0, 0), self.routes[:0]),
                    key=lambda found: found[0],
                )
                if saving <= 0:
                    break
                rows = groups.pop(key)
                yield PoolChoice(key[0], tuple(self.routes[rows].tolist()), shared=True)
                left[self.workload[members]] = self.fluid[members]

    def _groups(self, paying: Floats) -> dict[tuple[int, int], Ints]:
        """By slot, each workload's lightest route, where its bare load is less than a pool of its own."""
        order = np.argsort(self.fluid, kind="stable")
        order = order[self.fluid[order] < paying[self.workload[order]]]
        measured = self.options.routes.measured[self.routes]
        groups: dict[tuple[int, int], dict[int, int]] = {}
        for row in order.tolist():
            groups.setdefault((int(self.slot[row]), int(measured[row])), {}).setdefault(int(self.workload[row]), row)
        return {key: np.array(list(rows.values())) for key, rows in groups.items() if len(rows) > 1}

    def _saving(
        self, rows: Ints, paying: Floats, weight: Floats, key: tuple[int, int]
    ) -> tuple[float, tuple[int, int], Ints]:
        rows = rows[(self.fluid[rows] < paying[self.workload[rows]]) & (weight[self.workload[rows]] > 0)]
        if not len(rows):
            return 0.0, key, rows
        working = np.ceil(self.load[rows].sum(axis=0) + self.headroom[rows].max(axis=0) - 1e-9)
        taken = self.gpus[rows[0]] * (working + self.spare[rows].max()).sum() + 1e-2 * self.fluid[rows].sum()
        return float(paying[self.workload[rows]].sum() - taken + 0.5 * (len(rows) > 1)), key, rows
