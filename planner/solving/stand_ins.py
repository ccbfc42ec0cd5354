"""For each workload and venue, GPUs that it must take there on any pool left out of a program.

A pool of n replicas of g GPUs obeys both

    n >= sum of load * share + (headroom + spare) of any member    and    n >= 1 + spare of any member,

so it obeys any blend of the two. Charges c are valid for the pool if some blend proves that
sum of c * share <= g * n. They start at the bare load and rise together; members of a pool that could
not bear the next rise stay where they are. Small workloads so end up paying for the replica that
they cannot fill, in shares that no grouping could undercut.
"""

from collections.abc import Iterator

import numpy as np

from planner.arrays import Floats, Ints
from planner.candidates.options import Options
from planner.formulation.selection import StandIn
from planner.serving.reuse import CACHE_SETTINGS

_BLENDS = (0.0, 0.3, 0.6, 1.0)
_RISES = (0.1, 0.15, 0.2, 0.25, 0.33, 0.5, 1.0)
_PAID_CACHE = np.array([index * (each.tier in ("host", "shared")) for index, each in enumerate(CACHE_SETTINGS)])


def stand_ins_at(options: Options, venue: int, routes: Ints) -> Iterator[StandIn]:
    """One for each workload and cache setting among these routes, unless another is as good in every way."""
    if not len(routes):
        return
    table = options.routes
    routes = routes[np.lexsort((table.workload[routes], table.slot[routes]))]
    keys = table.workload[routes] * len(CACHE_SETTINGS) + _PAID_CACHE[table.cache[routes]]
    kinds, kind = np.unique(keys, return_inverse=True)
    charges = _charges(options, routes, kind)
    found: dict[int, list[StandIn]] = {}
    for index, key in enumerate(kinds.tolist()):
        workload, cache = divmod(key, len(CACHE_SETTINGS))
        own = routes[kind == index]
        found.setdefault(workload, []).append(
            StandIn(
                workload=workload,
                venue=venue,
                cache=cache,
                gpus=charges[index],
                least_nodes=int(options.least_nodes[own].min()),
                stored_gb_s=float(table.stored_gb_s[own].min()),
                restored_gb=float(table.restored_gb[own].min()),
                routes=tuple(own.tolist()),
            )
        )
    for rivals in found.values():
        for each in list(rivals):
            if any(other is not each and _as_good(other, each) for other in rivals):
                rivals.remove(each)
        yield from rivals


def _as_good(one: StandIn, other: StandIn) -> bool:
    same_tier = CACHE_SETTINGS[one.cache].tier == CACHE_SETTINGS[other.cache].tier
    return (
        (one.cache == 0 or same_tier)
        and bool(np.all(one.gpus <= other.gpus))
        and (one.least_nodes <= other.least_nodes)
        and (one.stored_gb_s <= other.stored_gb_s and one.restored_gb <= other.restored_gb)
    )


def _charges(options: Options, routes: Ints, kind: Ints) -> Floats:
    """GPUs by kind, year and band. The routes are in order of slot, then workload."""
    table = options.routes
    gpus = options.route_gpus[routes][:, None, None]
    spare = options.spare_replicas[table.workload[routes]][:, None, None] * gpus
    load = table.need.load[routes] * gpus
    queueing, first = table.need.headroom[routes] * gpus + spare, gpus + spare
    by_kind = np.argsort(kind, kind="stable")
    kind_starts = np.flatnonzero(np.diff(kind[by_kind], prepend=-1))

    def least_by_kind(values: Floats) -> Floats:
        return np.minimum.reduceat(values[by_kind], kind_starts)

    alone = least_by_kind(np.maximum(load + queueing, first) * (load > 0))
    charge = least_by_kind(load)
    new_slot = np.diff(table.slot[routes], prepend=-1) != 0
    new_member = new_slot | (np.diff(table.workload[routes], prepend=-1) != 0)
    member_starts, slot_starts = np.flatnonzero(new_member), np.flatnonzero(new_slot[new_member])
    if len(member_starts) == len(slot_starts):
        return alone
    slot = np.cumsum(new_slot) - 1
    carried = [(1 - blend) * load for blend in _BLENDS]
    room = [np.maximum((1 - blend) * queueing + blend * first, 1e-9) for blend in _BLENDS]
    proof, rising = np.zeros(load.shape), np.ones(charge.shape, dtype=bool)
    for rise in _RISES:
        raised = np.where(rising, charge + rise * (alone - charge), charge)
        asked = raised[kind]
        strain = np.array(
            [
                np.add.reduceat(np.maximum.reduceat(np.maximum(asked - c, 0) / r, member_starts), slot_starts)
                for c, r in zip(carried, room, strict=True)
            ]
        )
        borne = (strain.min(axis=0) <= 1 + 1e-9)[slot]
        proof = np.where(borne, np.array(_BLENDS)[strain.argmin(axis=0)][slot], proof)
        # Where a pool cannot bear the rise, its last proof still holds if those who lean on it stay put.
        rising &= least_by_kind((borne | (asked <= (1 - proof) * load)).astype(float)) > 0
        charge = np.where(rising, raised, charge)
    return charge
