"""Everything that the program may choose from, for one case."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from planner.arrays import Flags, Floats, Ints
from planner.candidates.misses import nearest_misses
from planner.candidates.models import ApiOption, api_options, open_models
from planner.candidates.rejections import Rejection
from planner.candidates.routes import RouteFinder, Routes
from planner.candidates.slots import Slots, list_slots
from planner.candidates.venues import list_venues
from planner.demand.traffic import Demand
from planner.factory.venue import Venue
from planner.schema.case import Case
from planner.serving.calls import Calls, mixed_calls_on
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
    def of(cls, case: Case, tick: Callable[[], None] = lambda: None) -> "Options":
        """`tick` is called between workloads, and may raise to stop."""
        demand, sizing = Demand.of(case.spec), Sizing.of(case)
        rejections: list[list[Rejection]] = [[] for _ in demand.traffic]
        apis, models, placements = [], [], set()
        for workload, traffic in enumerate(demand.traffic):
            apis += api_options(case, workload, traffic, rejections[workload])
            hosted = {"private", "cloud-gpu"} & set(case.spec.placements_for(traffic.card))
            models.append(open_models(case, traffic, rejections[workload]) if hosted else [])
            placements |= hosted
        venues, venue_rejections = list_venues(case)
        venues = [
            venue for venue in venues if venue.placement in placements or (venue.owned and case.spec.fleet)
        ]
        slots = list_slots(case, demand, sizing, venues, dict.fromkeys(m for each in models for m in each))
        routes = []
        for workload, traffic in enumerate(demand.traffic):
            tick()
            finder = RouteFinder(case, sizing, venues, slots, workload, traffic)
            predicted, tested = finder.candidates(models[workload])
            routes.append(finder.routes(predicted, tested))
            served = {slots.model[slot] for slot in np.unique(routes[-1].slot)}
            rejections[workload] += nearest_misses(
                finder, [m for m in models[workload] if m not in served], predicted
            )
        return cls(
            case, demand, sizing, venues, slots, Routes.stack(routes), apis, rejections, venue_rejections
        )

    @cached_property
    def route_venue(self) -> Ints:
        return self.slots.venue[self.routes.slot]

    @cached_property
    def route_gpus(self) -> Ints:
        return self.slots.gpus[self.routes.slot]

    @cached_property
    def shareable(self) -> Flags:
        """By route. Others' nodes would count against a workload's availability."""
        cards = (traffic.card for traffic in self.demand.traffic)
        return np.array([not (card.isolated or card.availability) for card in cards])[self.routes.workload]

    def least_nodes(self, routes: Ints) -> Ints:
        """By route: the nodes of one replica and its spares."""
        return self._nodes_holding(routes, np.ones((len(routes), 1, 1))).ravel()

    def whole_nodes(self, routes: Ints) -> Ints:
        """By route, year and band: the fewest nodes that hold all of the workload, with its spares."""
        need = self.routes.need.take(routes)
        return self._nodes_holding(routes, need.whole()) * (need.load > 0)

    def _nodes_holding(self, routes: Ints, replicas: Floats) -> Ints:
        per_node = np.array([venue.gpus_per_node for venue in self.venues], dtype=int)[
            self.route_venue[routes]
        ]
        fit, width = (
            np.maximum(per_node // self.route_gpus[routes], 1),
            self.slots.nodes[self.routes.slot[routes]],
        )
        spares, spread = self.routes.spares[routes], self.routes.spread[routes]
        fit, width, beside, apart = (
            each[:, None, None] for each in (fit, width, spares * ~spread, spares * spread)
        )
        return np.asarray((np.ceil((replicas + beside) / fit) + apart) * width, dtype=int)

    def place(self, venue: int) -> tuple[str | None, str | None]:
        """All rentals are one place, and so is all that is new at a site. Each class already owned is another."""
        site, product = self.venues[venue].site, self.venues[venue].product
        present = site is not None and any(
            each.server == product for each in self.case.spec.sites[site].owned
        )
        return site, product if present else None

    def loads_beside(self, pairs: list[tuple[int, int]]) -> list[Floats]:
        """For pairs of routes in one pool: the second's load, if the first is to keep its limits."""
        new = [pair for pair in pairs if pair not in self._beside]
        if new:
            self._beside.update(zip(new, self._price_beside(*np.array(new).T), strict=True))
        return [self._beside[pair] for pair in pairs]

    def _price_beside(self, guarded: Ints, others: Ints) -> Floats:
        involved, positions = np.unique(np.concatenate([guarded, others]), return_inverse=True)
        calls = self._calls(involved)
        caller, work = (
            calls.caller.take(positions[: len(guarded)]),
            calls.work.take(positions[len(guarded) :]),
        )
        fleet = self.slots.fleet.take(self.slots.fleet_row[self.routes.slot[others]])
        need = self.routes.need.take(others)
        # With no headroom in the line, it is the smallest pool that sets the load.
        enough = np.where(need.whole().max(axis=(1, 2)) > 1, np.inf, 0)
        rates = rates_per_replica(fleet, work, caller, self.sizing.slowdown, enough)
        demand = np.array([traffic.peak_calls_per_s for traffic in self.demand.traffic])
        return load_beside(need, rates, demand[self.routes.workload[others]])

    def _calls(self, routes: Ints) -> Calls:
        venues = [self.venues[venue] for venue in self.route_venue[routes]]
        traffic = [self.demand.traffic[workload] for workload in self.routes.workload[routes]]
        seen = [
            each.seen_from(venue.site, venue.provider) for each, venue in zip(traffic, venues, strict=True)
        ]
        slot, caches = (
            self.routes.slot[routes],
            [CACHE_SETTINGS[cache] for cache in self.routes.cache[routes]],
        )
        return mixed_calls_on(
            self.slots.fleet.take(self.slots.fleet_row[slot]), self.slots.links[slot], seen, caches
        )
