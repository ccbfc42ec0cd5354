"""Replicas: enough for the load, for queueing, and for a failure."""

from math import ceil

import numpy as np

from planner.arrays import Floats
from planner.formulation.program import Expression, Program, Rows, Way, grouped, total

# Past this much extra load, two workloads are not put in one pool.
_WORST_FACTOR, _WORST_REPLICAS = 20, 4


def add_variables(program: Program) -> None:
    for venue, pools in program.pools_at_venue.items():
        for pool in pools:
            ways = program.ways_in_pool[pool]
            guarded = any(program.options.spare_replicas[way.workload] for way in ways)
            for year in program.years:
                for shift in program.shifts(venue):
                    busy = any((way, year, band) in program.share for way in ways for band in shift)
                    replicas = program.variable("replicas", "integer") if busy else 0
                    spares = program.variable("spares") if busy and guarded else 0
                    for band in shift:
                        program.replicas[pool, year, band], program.spares[pool, year, band] = replicas, spares


def most_working_replicas(program: Program, pool: int) -> Floats:
    """By year: enough for all of every member, each in replicas of its own."""
    need = program.options.routes.need
    factor = program.selection.allowances.load.get(program.selection.pools[pool].slot, 1)
    by_workload = grouped(program.ways_in_pool[pool], lambda way: way.workload)
    most = np.zeros(len(program.years))
    for ways in by_workload.values():
        rows = [way.route for way in ways]
        alone = np.maximum(need.load[rows] * factor + need.headroom[rows], need.least[rows])
        most += np.ceil(alone.max(axis=(0, 2)))
    return most


def load_fits_replicas(program: Program) -> Rows:
    """The work routed to a pool fits its replicas, less the spares, at every member's limits.

    sum over ways of load * share + headroom <= replicas - spares, where headroom is the largest of
    the ways that are on. The row is repeated for each way that is on, with the others' loads priced
    at its limits: long prompts cost more beside a tight first-token limit.
    """
    need, beside = program.options.routes.need, _loads_beside(program)
    for pool, ways in program.ways_in_pool.items():
        factor = program.selection.allowances.load.get(program.selection.pools[pool].slot, 1)
        load = {way: (need.load[way.route] * factor).tolist() for way in ways}
        for year in program.years:
            for band in program.bands:
                present = [way for way in ways if (way, year, band) in program.share]
                if not present:
                    continue
                on = {way: program.on[way, year, band] for way in present}
                share = {way: program.share[way, year, band] for way in present}
                working = program.replicas[pool, year, band] - program.spares[pool, year, band]
                queueing = [float(h) * on[way] for way in present if (h := need.headroom[way.route, year, band])]
                headroom: Expression = total(queueing)
                if len(queueing) > 1:
                    headroom = program.variable("headroom")
                    yield from (headroom >= each for each in queueing)
                yield total(load[way][year][band] * share[way] for way in present) + headroom <= working
                for guarded in present:
                    yield working >= float(need.least[guarded.route, year, band]) * on[guarded]
                    extra = {
                        way: float(beside[guarded, way][year, band]) * factor - load[way][year][band]
                        for way in present
                        if (guarded, way) in beside
                    }
                    for way in [w for w in extra if extra[w] > _WORST_FACTOR * load[w][year][band] + _WORST_REPLICAS]:
                        del extra[way]
                        yield on[guarded] + on[way] <= 1
                    by_workload = grouped(extra, lambda way: way.workload).values()
                    slack = sum(max(extra[way] for way in same) for same in by_workload)
                    if slack > 1e-6:
                        priced = total((load[way][year][band] + extra.get(way, 0)) * share[way] for way in present)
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

    A pool can be spread k to a node if replicas <= k * nodes, not counting nodes that single replicas
    fill. For each k, `denser` is 1 if it cannot, and each such k loses one more replica.
    """
    slots, choices = program.options.slots, program.selection.pools
    for index, pools in program.pools_at_venue.items():
        per_node = program.venues[index].gpus_per_node
        gpus = {pool: int(slots.gpus[choices[pool].slot]) for pool in pools}
        for pool in pools:
            guarded = [way for way in program.ways_in_pool[pool] if program.options.spare_replicas[way.workload]]
            spread = [way for way in guarded if program.traffic[way.workload].card.survive == "node"]
            most = most_working_replicas(program, pool) if guarded else np.zeros(0)
            for year in program.years if guarded else ():
                for shift in program.shifts(index):
                    spares, replicas = (each[pool, year, shift[0]] for each in (program.spares, program.replicas))
                    yield from (spares >= on for on in _switches(program, guarded, year, shift))
                    fit, switches = per_node // gpus[pool], _switches(program, spread, year, shift)
                    if fit < 2 or not switches:
                        continue
                    protected = program.variable("protected", upper=1)
                    yield from (protected >= on for on in switches)
                    filled = total(
                        gpus[other] // per_node * program.replicas[other, year, shift[0]]
                        for other in pools
                        if gpus[other] >= per_node
                    )
                    nodes, big = program.nodes[index, year, shift[0]] - filled, 2 * ceil(most[year]) + fit
                    densest = min(fit, ceil(most[year]))
                    denser = [program.variable("denser", "binary") for _ in range(1, densest)]
                    for k, fails in enumerate([*denser, 0][: fit - 1], start=1):
                        yield replicas <= k * nodes + big * (fails + 1 - protected)
                    yield spares >= protected + total(denser)


def _switches(program: Program, ways: list[Way], year: int, shift: list[int]) -> list[Expression]:
    """For each way with calls in the shift, the variable that says it is on."""
    found = ([program.on[way, year, band] for band in shift if (way, year, band) in program.on] for way in ways)
    return [each[0] for each in found if each]
