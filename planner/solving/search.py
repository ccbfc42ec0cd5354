"""Alternates between a relaxation of the whole case, for the bound, and a shortlist, for the plan.

The relaxation has every pool either in full or behind a stand-in. Its solution says where the
shortlist should look, and which stand-ins to replace by their pools for the next round.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from planner.candidates.options import Options
from planner.formulation.build import build
from planner.formulation.program import Expression, Program, Way, grouped
from planner.formulation.selection import Allowances, PoolChoice, Selection, StandIn
from planner.solving import highs
from planner.solving.clock import Clock
from planner.solving.extract import count, extract, is_used, value
from planner.solving.pools import VenueRanking, every_pool, identity, merged
from planner.solving.stand_ins import stand_ins_at
from planner.verify.audit import Audit, audit

_REPAIRS = 12
DEBUG = False


@dataclass(frozen=True)
class Effort:
    """Limits that, unlike a time limit, stop every run at the same point."""

    rounds: int
    nodes: int | None
    """Of branch and bound, in one program."""
    routes: float
    """That the relaxation may hold in full."""


@dataclass(frozen=True)
class Found:
    """A design that passed its audit."""

    audit: Audit
    program: Program
    objective: float
    pools: tuple[PoolChoice, ...]
    """With only the routes that it uses."""
    start: dict[tuple[object, ...], int]


class Search:
    def __init__(
        self,
        options: Options,
        placements: Sequence[Collection[str]] | None,
        gap: float,
        clock: Clock,
        stage: str,
        soft_sites: bool = False,
    ) -> None:
        """`placements` narrows each workload's choice, as a baseline does."""
        self.options, self.gap, self.clock, self.stage, self.soft_sites = options, gap, clock, stage, soft_sites
        self.best: Found | None = None
        self.bound = 0.0
        self.allowances = Allowances()
        allowed = np.ones((len(options.demand.traffic), len(options.venues)), dtype=bool)
        self.apis = tuple(options.apis)
        if placements is not None:
            allowed[:] = [[venue.placement in own for venue in options.venues] for own in placements]
            apis = options.case.catalog.apis
            self.apis = tuple(each for each in self.apis if apis[each.api].placement in placements[each.workload])
        self.routes = np.flatnonzero(allowed[options.routes.workload, options.route_venue])
        self.routes_at = {int(v): self.routes[options.route_venue[self.routes] == v] for v in np.unique(options.route_venue[self.routes])}
        self.in_full = np.zeros(len(options.slots.model), dtype=bool)
        self._stand_ins: dict[int, list[StandIn]] = {}
        self._rankings: dict[int, VenueRanking] = {}

    @property
    def objective(self) -> float:
        return self.best.objective if self.best else inf

    @property
    def done(self) -> bool:
        return self.bound >= self._enough(self.objective) or self.clock.stopped

    def _enough(self, objective: float) -> float:
        return objective * (1 - max(self.gap, 1e-9)) - 0.5 * (not self.soft_sites)

    def in_one_piece(self) -> None:
        self.in_full[:] = True
        self.in_stages(Effort(rounds=1, nodes=None, routes=inf))

    def in_stages(self, effort: Effort) -> None:
        for done_rounds in range(effort.rounds):
            relaxation = build(self.options, self._relaxation())
            exact = not relaxation.selection.stand_ins
            result = self._solve(relaxation, self.gap if exact else self.gap / 3, effort.nodes, self._enough(self.objective))
            self.bound = max(self.bound, result.bound)
            if self.done and (self.best or result.objective == inf):
                return
            if result.objective == inf:
                effort = replace(effort, nodes=effort.nodes and effort.nodes * 4)
                continue
            leaning = [way for way in _ways_used(relaxation) if way.stand_in]
            if leaning:
                self._improve(self._shortlist(relaxation, done_rounds), effort.nodes)
            else:
                self._adopt(relaxation, result, effort.nodes)
            if self.done or not (leaning and self._promote(leaning, done_rounds, effort.routes if self.best else inf)):
                return

    def tidy(self) -> None:
        """Re-solve exactly on the ways in use, trading a little of the gap for fewer deployments."""
        if self.best is None or self.clock.stopped:
            return
        before, ways = self.best, _ways_used(self.best.program)
        price = self.gap * before.objective / 10 / len(self.options.demand.traffic)
        apis = tuple(way.api for way in ways if way.api)
        selection = Selection(before.pools, apis, allowances=self.allowances, price_per_deployment=price)
        proven = self.bound >= self._enough(before.objective)
        self._improve(selection, nodes=200, gap=min(self.gap, 1e-4), margin=self.gap * before.objective / 5)
        if proven and self.bound < self._enough(self.objective):
            self.best = before

    def _relaxation(self) -> Selection:
        slot = self.options.routes.slot
        for venue, routes in self.routes_at.items():
            if venue not in self._stand_ins:
                self._stand_ins[venue] = list(stand_ins_at(self.options, venue, routes[~self.in_full[slot[routes]]]))
        pools = every_pool(self.options, self.routes[self.in_full[slot[self.routes]]].tolist())
        stand_ins = tuple(each for venue in self.routes_at for each in self._stand_ins[venue])
        return Selection(merged(self.options, pools), self.apis, stand_ins, soft_sites=self.soft_sites)

    def _ranking(self, venue: int) -> VenueRanking:
        if venue not in self._rankings:
            self._rankings[venue] = VenueRanking(self.options, self.routes_at[venue])
        return self._rankings[venue]

    def _promote(self, leaning: list[Way], done_rounds: int, most_routes: float) -> bool:
        """Put in full the slots that make the stand-ins in use as cheap as they are."""
        options, promoted = self.options, self.in_full.copy()
        for way in leaning:
            assert way.stand_in is not None
            routes = np.array(way.stand_in.routes)
            need, spare = options.routes.need.take(routes), options.spare_replicas[way.workload]
            alone = np.maximum(need.load + need.headroom, 1).max(axis=2) + spare
            for replicas in (alone, need.load.max(axis=2)):
                order = np.argsort(replicas.sum(axis=1) * options.route_gpus[routes], kind="stable")
                promoted[options.routes.slot[routes[order[: 2 << done_rounds]]]] = True
        if promoted[options.routes.slot[self.routes]].sum() > most_routes:
            return False
        for venue in np.unique(options.slots.venue[promoted & ~self.in_full]).tolist():
            del self._stand_ins[venue]
        self.in_full = promoted
        return True

    def _shortlist(self, relaxation: Program, done_rounds: int) -> Selection:
        options, used = self.options, _ways_used(relaxation)
        pools = [*(self.best.pools if self.best else ()), *_pools_used(relaxation)]
        by_venue = grouped(used, lambda way: way.venue)
        for venue, ways in by_venue.items():
            ranking, here = self._ranking(venue), dict.fromkeys((way.workload for way in ways), 1.0)
            pools += ranking.shared(here, count=2)
            for workload in here:
                pools += ranking.dedicated(workload, count=2)
        # A workload that is in two places needs the same model in both.
        for workload, ways in grouped(used, lambda way: way.workload).items():
            places = {way.venue for way in ways}
            models = [way.model for way in ways if way.model]
            for venue in sorted(place for place in places if place is not None) if len(places) > 1 else ():
                models += [options.slots.model[pool.slot] for pool in self._ranking(venue).dedicated(workload, 1)]
            for venue in sorted(place for place in places if place is not None) if len(places) > 1 else ():
                for model in dict.fromkeys(models):
                    pools += self._ranking(venue).dedicated(workload, 1, model)
        hosted = {(int(options.routes.workload[row]), options.slots.model[p.slot]) for p in pools for row in p.routes}
        apis = []
        for own in grouped(self.apis, lambda api: api.workload).values():
            cheapest = min(own, key=lambda api: api.price_per_call)
            apis += [api for api in own if api is cheapest or (api.workload, api.model) in hosted]
        return Selection(merged(options, pools), tuple(apis), allowances=self.allowances, soft_sites=self.soft_sites)

    def _improve(self, selection: Selection, nodes: int | None, gap: float | None = None, margin: float = 0) -> None:
        program = build(self.options, selection)
        result = self._solve(program, self.gap / 3 if gap is None else gap, nodes)
        self._adopt(program, result, nodes, margin)

    def _adopt(self, program: Program, result: highs.Result, nodes: int | None, margin: float = 0) -> None:
        """Keep a solution if it passes the exact check and is better. If it fails, add room and solve again."""
        for _ in range(_REPAIRS):
            if result.objective == inf:
                return
            extracted = extract(program)
            checked = audit(self.options.case, extracted.design)
            objective = result.objective if self.soft_sites else checked.ledger.objective
            if DEBUG: print("   audit", result.objective, objective, [f.message for f in checked.faults[:3]])
            if objective >= self.objective + margin:
                return
            if not checked.faults or self.soft_sites:
                self.best = Found(checked, program, objective, tuple(_pools_used(program)), dict(_choices(program)))
                return
            load, footprint, racks = map(dict, (self.allowances.load, self.allowances.footprint, self.allowances.racks))
            for slot in {extracted.slot_of_pool[f.overloaded_pool] for f in checked.faults if f.overloaded_pool}:
                if self.options.slots.venue[slot] not in extracted.unpacked_venues:
                    load[slot] = 1 + 2 * (load.get(slot, 1.005) - 1)
            footprint |= {venue: 2 * footprint.get(venue, 1) for venue in extracted.unpacked_venues}
            racks |= {f.crowded_site: racks.get(f.crowded_site, 0) + 1 for f in checked.faults if f.crowded_site}
            roomier = Allowances(load, footprint, racks)
            if roomier == program.selection.allowances:
                raise RuntimeError(f"The program and the check disagree: {checked.faults[0].message}")
            self.allowances = roomier
            pools = program.selection.pools
            if len(pools) > 200:
                pools = merged(self.options, _pools_used(program))
            program = build(self.options, replace(program.selection, pools=pools, stand_ins=(), allowances=roomier))
            result = self._solve(program, self.gap / 3, nodes)

    def _solve(self, program: Program, gap: float, nodes: int | None, enough: float = inf) -> highs.Result:
        known = self.best.start if self.best else None
        start = [(variable, known.get(key, 0)) for key, variable in _decisions(program)] if known else []
        self.clock.tell(self.stage, self.objective, self.bound)
        request = highs.Request(
            gap, self.clock.left_s, nodes, enough, start, lambda *_: self.clock.tell(self.stage, self.objective, self.bound)
        )
        import time; t = time.process_time()
        result = highs.solve(program.model, request)
        if DEBUG: print(f"{self.stage} at {t:.1f}: pools {len(program.selection.pools)} ways {len(program.ways)} stand-ins {len(program.selection.stand_ins)} vars {program.model.nvariables()} rows {program.model.nconstraints()} -> {result.objective:.0f} / {result.bound:.0f} in {time.process_time() - t:.2f}", sorted({(program.venues[w.venue].product, bool(w.stand_in)) for w in _ways_used(program) if w.venue is not None}), flush=True)
        self.clock.interrupted |= result.interrupted
        return result


def _ways_used(program: Program) -> list[Way]:
    return [way for way in program.ways if any(is_used(program, way, year) for year in program.years)]


def _pools_used(program: Program) -> Iterator[PoolChoice]:
    for pool, ways in grouped(_ways_used(program), lambda way: way.pool).items():
        yield replace(program.selection.pools[pool], routes=tuple(way.route for way in ways))


def _decisions(program: Program) -> Iterator[tuple[tuple[object, ...], Expression]]:
    """The main integer variables, under keys that mean the same in every program of a case."""
    names = [identity(program.options, pool) for pool in program.selection.pools]
    for (way, year), used in program.used.items():
        if used is not None:
            yield ("used", way.api or (names[way.pool or 0], way.route), year), used
    for (pool, year, band), replicas in program.replicas.items():
        yield ("replicas", names[pool], year, band), replicas
    for key, nodes in program.nodes.items():
        yield ("nodes", *key), nodes


def _choices(program: Program) -> Iterator[tuple[tuple[object, ...], int]]:
    return ((key, count(variable)) for key, variable in _decisions(program) if value(variable))
