"""Everything that the program may choose from, for one case."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from planner.arrays import Floats, Ints
from planner.candidates.models import ApiOption, api_options, open_models
from planner.candidates.rejections import Rejection
from planner.candidates.routes import RouteFinder, Routes
from planner.candidates.slots import Slots, list_slots
from planner.candidates.venues import list_venues
from planner.demand.traffic import Demand
from planner.factory.venue import Venue
from planner.schema.case import Case
from planner.serving.calls import Calls, calls_on
from planner.serving.capacity import load_beside, rates_per_replica
from planner.serving.reuse import CACHE_SETTINGS
from planner.serving.sizing import Sizing


@dataclass(frozen=True)
class Options:
    case: Case
    demand: Demand
    sizing: Sizing
    venues: list[Venue]
    slots: Slots
    routes: Routes
    apis: list[ApiOption]
    rejections: list[list[Rejection]]
    """By workload."""
    venue_rejections: list[Rejection]
    _beside: dict[tuple[int, int], Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Case) -> "Options":
        demand, sizing = Demand.of(case.spec), Sizing.of(case)
        rejections: list[list[Rejection]] = [[] for _ in demand.traffic]
        apis, models, placements = [], [], set()
        for workload, traffic in enumerate(demand.traffic):
            apis += api_options(case, workload, traffic, rejections[workload])
            hosted = {"private", "cloud-gpu"} & set(case.spec.placements_for(traffic.name))
            models.append(open_models(case, traffic, rejections[workload]) if hosted else [])
            placements |= hosted
        venues, venue_rejections = list_venues(case)
        venues = [venue for venue in venues if venue.placement in placements]
        slots = list_slots(case, demand, sizing, venues, dict.fromkeys(m for each in models for m in each))
        finder = RouteFinder(case, sizing, venues, slots)
        routes = [
            finder.routes(workload, traffic, models[workload], rejections[workload])
            for workload, traffic in enumerate(demand.traffic)
        ]
        return cls(case, demand, sizing, venues, slots, Routes.stack(routes), apis, rejections, venue_rejections)

    @cached_property
    def route_venue(self) -> Ints:
        return self.slots.venue[self.routes.slot]

    @cached_property
    def route_gpus(self) -> Ints:
        return self.slots.gpus[self.routes.slot]

    @cached_property
    def spare_replicas(self) -> Ints:
        """By workload: the least that its `survive` asks for."""
        return np.array([traffic.card.survive != "none" for traffic in self.demand.traffic], dtype=int)

    @cached_property
    def least_nodes(self) -> Ints:
        """By route: the nodes of one replica, and of a spare that must lie on others."""
        survives = np.array([traffic.card.survive for traffic in self.demand.traffic])[self.routes.workload]
        per_node = np.array([venue.gpus_per_node for venue in self.venues], dtype=int)[self.route_venue]
        apart = (survives == "node") | ((survives == "replica") & (2 * self.route_gpus > per_node))
        return np.asarray(self.slots.nodes[self.routes.slot] * (1 + apart))

    def loads_beside(self, pairs: list[tuple[int, int]]) -> list[Floats]:
        """For pairs of routes in one pool: the second's load, if the first is to keep its limits."""
        new = [pair for pair in pairs if pair not in self._beside]
        if new:
            self._beside.update(zip(new, self._price_beside(*np.array(new).T), strict=True))
        return [self._beside[pair] for pair in pairs]

    def _price_beside(self, guarded: Ints, others: Ints) -> Floats:
        involved, positions = np.unique(np.concatenate([guarded, others]), return_inverse=True)
        calls = self._calls(involved)
        caller, work = calls.caller.take(positions[: len(guarded)]), calls.work.take(positions[len(guarded) :])
        fleet = self.slots.fleet.take(self.slots.fleet_row[self.routes.slot[others]])
        rates = rates_per_replica(fleet, work, caller, self.sizing.slowdown)
        demand = np.array([traffic.peak_calls_per_s for traffic in self.demand.traffic])
        return load_beside(self.routes.need.take(others), rates, demand[self.routes.workload[others]])

    def _calls(self, routes: Ints) -> Calls:
        kinds = self.routes.workload[routes] * len(CACHE_SETTINGS) + self.routes.cache[routes]
        parts = []
        for kind in np.unique(kinds):
            workload, cache = divmod(int(kind), len(CACHE_SETTINGS))
            slot = self.routes.slot[routes[kinds == kind]]
            fleet = self.slots.fleet.take(self.slots.fleet_row[slot])
            parts.append(calls_on(fleet, self.slots.links[slot], self.demand.traffic[workload], CACHE_SETTINGS[cache]))
        return Calls.stack(parts).take(np.argsort(np.argsort(kinds, kind="stable")))
