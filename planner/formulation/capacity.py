"""Replicas: enough for the load, for queueing, and for a failure."""

from math import ceil

import numpy as np

from planner.arrays import Floats
from planner.formulation.program import Expression, Program, Rows, grouped, total
from planner.formulation.ways import Way

# Past this much extra load, two workloads are not put in one pool.
_WORST_FACTOR, _WORST_REPLICAS = 20, 4


def _load_factor(program: Program, pool: int) -> float:
    return program.selection.allowances.load.get(program.selection.pools[pool].slot, 1)


def _whole_replicas(program: Program, way: Way) -> Floats:
    """By year and band: the working replicas that all of the workload needs."""
    assert way.pool is not None
    need = program.options.routes.need.take(np.array([way.route]))
    return np.asarray(need.whole(_load_factor(program, way.pool))[0])


def _is_counted(program: Program, pool: int) -> bool:
    """A pool that carries one whole workload, unspread, needs no variable: its size is known."""
    ways = program.ways_in_pool[pool]
    spread = any(way.spread for way in ways) and _per_node(program, pool) > 1
    return not (program.selection.pools[pool].shared or spread or any(way.partial for way in ways))


def _per_node(program: Program, pool: int) -> int:
    slots, slot = program.options.slots, program.selection.pools[pool].slot
    return int(program.venues[int(slots.venue[slot])].gpus_per_node // slots.gpus[slot])


def add_variables(program: Program) -> None:
    for venue, pools in program.pools_at_venue.items():
        for pool in pools:
            ways, counted = program.ways_in_pool[pool], _is_counted(program, pool)
            spare = max(way.spares for way in ways)
            whole = {way: _whole_replicas(program, way) for way in ways} if counted else {}
            for year in program.years:
                for shift in program.shifts(venue):
                    replicas = spares = 0
                    busy = any((way, year, band) in program.share for way in ways for band in shift)
                    if busy and counted:
                        spares = total(way.spares * program.used[way, year] for way in ways)
                        replicas = total(
                            int(n[year, shift].max() + w.spares) * program.used[w, year]
                            for w, n in whole.items()
                        )
                    elif busy:
                        replicas = program.variable("replicas", "integer")
                        spares = program.variable("spares") if spare else 0
                    for band in shift:
                        program.replicas[pool, year, band], program.spares[pool, year, band] = (
                            replicas,
                            spares,
                        )


def most_working_replicas(program: Program, pool: int) -> Floats:
    """By year: enough for all of every member, each in replicas of its own."""
    by_workload = grouped(program.ways_in_pool[pool], lambda way: way.workload).values()
    each = [np.max([_whole_replicas(program, way) for way in same], axis=(0, 2)) for same in by_workload]
    return np.asarray(np.sum(each, axis=0))


def load_fits_replicas(program: Program) -> Rows:
    """The work routed to a pool fits its replicas, less the spares, at every member's limits.

    sum over ways of load * share + headroom <= replicas - spares, where headroom is the largest of
    the ways that are on. In a shared pool the row is repeated for each member that is on, with the
    others' loads priced at its limits: long prompts cost more beside a tight first-token limit.
    """
    need, beside = program.options.routes.need, _loads_beside(program)
    for pool, ways in program.ways_in_pool.items():
        if _is_counted(program, pool):
            continue
        factor = _load_factor(program, pool)
        least = {way: need.least[way.route] if way.partial else _whole_replicas(program, way) for way in ways}
        for year in program.years:
            for band in program.bands:
                present = [way for way in ways if (way, year, band) in program.share]
                on = {way: program.on[way, year, band] for way in present}
                share = {way: program.share[way, year, band] for way in present}
                load = {way: float(need.load[way.route, year, band]) * factor for way in present}
                working = program.replicas[pool, year, band] - program.spares[pool, year, band]
                members = grouped(present, lambda way: way.workload).values()
                for same in members:
                    yield working >= total(float(least[way][year, band]) * on[way] for way in same)
                queueing = [
                    total(float(need.headroom[way.route, year, band]) * on[way] for way in same)
                    for same in members
                    if any(need.headroom[way.route, year, band] for way in same)
                ]
                headroom: Expression = total(queueing)
                if len(queueing) > 1:
                    headroom = program.variable("headroom")
                    yield from (headroom >= each for each in queueing)
                if present:
                    yield total(load[way] * share[way] for way in present) + headroom <= working
                for guarded in present if len(members) > 1 else ():
                    extra = {
                        way: float(beside[guarded, way][year, band]) * factor - load[way]
                        for way in present
                        if (guarded, way) in beside
                    }
                    for way in [
                        way for way in extra if extra[way] > _WORST_FACTOR * load[way] + _WORST_REPLICAS
                    ]:
                        del extra[way]
                        yield on[guarded] + on[way] <= 1
                    slack = sum(max(extra.get(way, 0) for way in same) for same in members)
                    if slack > 1e-6:
                        priced = total((load[way] + extra.get(way, 0)) * share[way] for way in present)
                        yield priced + headroom <= working + slack * (1 - on[guarded])


def _loads_beside(program: Program) -> dict[tuple[Way, Way], Floats]:
    measured = program.options.routes.measured
    pairs = [
        (guarded, other)
        for ways in program.ways_in_pool.values()
        for guarded in ways
        for other in ways
        if guarded.workload != other.workload and not measured[guarded.route]
    ]
    loads = program.options.loads_beside([(guarded.route, other.route) for guarded, other in pairs])
    return dict(zip(pairs, loads, strict=True))


def spares_cover_a_failure(program: Program) -> Rows:
    """spares >= the replicas lost: one, or all that the pool has on its fullest node.

    A pool can be spread k to a node only if replicas <= k * nodes, and likewise for the blocks of GPUs
    that larger replicas leave free. For each k, `denser` is 1 if it cannot, and each such k loses one more replica.
    """
    slots, choices = program.options.slots, program.selection.pools
    for index, pools in program.pools_at_venue.items():
        gpus = {pool: int(slots.gpus[choices[pool].slot]) for pool in pools}
        per_node = program.venues[index].gpus_per_node
        for pool in pools:
            guarded = [way for way in program.ways_in_pool[pool] if way.spares]
            if not guarded or _is_counted(program, pool):
                continue
            spread = [way for way in guarded if way.spread]
            most, fit = most_working_replicas(program, pool), _per_node(program, pool)
            for year in program.years:
                for shift in program.shifts(index):
                    spares, replicas = (
                        each[pool, year, shift[0]] for each in (program.spares, program.replicas)
                    )
                    yield from (spares >= on for on in _switches(program, guarded, year, shift, counted=True))
                    if fit < 2 or not (switches := _switches(program, spread, year, shift)):
                        continue
                    protected = program.variable("protected", upper=1)
                    yield from (protected >= on for on in switches)
                    denser = [
                        program.variable("denser", "binary") for _ in range(1, min(fit, ceil(most[year])))
                    ]
                    for size in sorted(
                        {per_node} | {min(g, per_node) for g in gpus.values() if g > gpus[pool]}
                    ):
                        free = per_node // size * program.nodes[index, year, shift[0]] - total(
                            blocks_taken(gpus[other], size, per_node)
                            * program.replicas[other, year, shift[0]]
                            for other in pools
                            if gpus[other] >= size
                        )
                        # A block that is not a whole node may leave a remainder to the pool.
                        free += min(per_node % size, 1) * program.nodes[index, year, shift[0]]
                        yield free >= 2 * protected
                        for k, fails in enumerate([*denser, 0][: fit - 1], start=1):
                            yield replicas <= k * free + (
                                2 * ceil(most[year]) + fit * max(way.spares for way in spread)
                            ) * (fails + 1 - protected)
                    yield spares >= max(way.spares for way in spread) * (protected + total(denser))


def blocks_taken(gpus: int, size: int, per_node: int) -> int:
    """How many of a venue's blocks of this size a replica takes."""
    return gpus // size if gpus < per_node else gpus // per_node * (per_node // size)


def _switches(
    program: Program, ways: list[Way], year: int, shift: list[int], counted: bool = False
) -> list[Expression]:
    """For each workload with calls in the shift: 1, or if `counted` its spares, when one of these ways is on."""
    return [
        total((way.spares if counted else 1) * program.on[way, year, bands[0]] for way in same)
        for workload, same in grouped(ways, lambda way: way.workload).items()
        if (bands := [band for band in shift if band in program.busy_bands[workload]])
    ]
