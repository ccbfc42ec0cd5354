"""Each way in which GPUs could serve a workload, with the replicas that it would need."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from planner.arrays import Columns, Flags, Floats, Ints
from planner.candidates.slots import Slots
from planner.demand.traffic import Traffic
from planner.factory.venue import Venue
from planner.schema.case import Case
from planner.serving.availability import spare_nodes_for
from planner.serving.calls import calls_on
from planner.serving.capacity import Need, rates_per_replica
from planner.serving.reuse import CACHE_SETTINGS
from planner.serving.sizing import Sizing, measurements

_LONGEST_FIRST = [
    index
    for tier in ("host", "gpu")
    for index, setting in reversed(list(enumerate(CACHE_SETTINGS)))
    if setting.tier == tier
]
# Loads lie on a grid of about 1%, so a smaller gain is no gain.
_WORTH_PAYING_FOR = 0.01


@dataclass(frozen=True)
class Routes(Columns):
    """A route is a workload on a slot with a cache setting."""

    workload: Ints
    slot: Ints
    cache: Ints
    """An index into `CACHE_SETTINGS`."""
    measured: Flags
    """The user's test stands in for prediction."""
    included: Flags
    """Its cache fits the memory that comes with its GPUs."""
    need: Need
    spares: Ints
    """The least spare replicas."""
    spread: Flags
    """It must survive losing `spares` whole nodes, not just replicas."""
    stored_gb_s: Floats
    """In server memory or the shared cache, for each call."""
    restored_gb: Floats
    """From the shared cache, for each call."""


@dataclass(frozen=True)
class _Priced(Columns):
    """A cache setting on each of some slots."""

    slot: Ints
    cache: Ints
    rates: Floats
    stored_gb_s: Floats
    restored_gb: Floats


@dataclass(frozen=True)
class RouteFinder:
    case: Case
    sizing: Sizing
    venues: Sequence[Venue]
    slots: Slots
    workload: int
    traffic: Traffic

    def candidates(self, models: Sequence[str]) -> tuple[Ints, dict[int, float]]:
        """The slots to predict, which hold the longest call, and the tested ones with their rates."""
        slots, card = self.slots, self.traffic.card
        placements, tests = self.case.spec.placements_for(card), measurements(self.case, self.traffic)
        open_to = np.array(
            [v.placement in placements and card.data.may_go(v.region, v.provider) for v in self.venues], bool
        )
        wanted = set(models)
        allowed = open_to[slots.venue] & np.array([model in wanted for model in slots.model], dtype=bool)
        predicted = allowed & slots.predicted
        tested: dict[tuple[int, str, int], tuple[int, float]] = {}
        for slot in np.flatnonzero(allowed).tolist() if tests else ():
            venue, model, gpus = int(slots.venue[slot]), slots.model[slot], slots.replica[slot].gpus
            for test in tests.get((model, self.venues[venue].gpu), ()):
                predicted[slot] = False
                if test.gpus == gpus:
                    tested.setdefault((venue, model, gpus), (slot, test.requests_per_second))
        predicted &= slots.fleet.longest_sequence_tokens[slots.fleet_row] >= self.traffic.context_tokens
        return np.flatnonzero(predicted), dict(tested.values())

    def by_distance(self, chosen: Ints) -> list[tuple[Traffic, Ints]]:
        """The slots beside the workload's data, and those that are a round trip away."""
        seen = [self.traffic.seen_from(venue.site, venue.provider) for venue in self.venues]
        away = np.array([each is not self.traffic for each in seen], dtype=bool)[self.slots.venue[chosen]]
        return [(seen[self.slots.venue[own[0]]], own) for own in (chosen[~away], chosen[away]) if len(own)]

    def routes(self, predicted: Ints, tested: dict[int, float]) -> Routes:
        rates = np.array(list(tested.values()))[:, None, None]
        load = self.traffic.hour_requests_per_s * self.traffic.peak_factor / rates
        nothing = np.zeros(len(tested))
        priced = _Priced(np.array(list(tested), dtype=int), nothing.astype(int), rates, nothing, nothing)
        found = [self._table(priced, Need(load, np.zeros_like(load), np.ones_like(load)), measured=True)]
        for traffic, slots in self.by_distance(predicted):
            for position, priced in enumerate(self._cache_choices(traffic, slots)):
                found.append(
                    self._table(
                        priced, Need.of(priced.rates, traffic.peak_calls_per_s), included=position == 0
                    )
                )
        return Routes.stack(found)

    def _table(self, priced: _Priced, need: Need, measured: bool = False, included: bool = True) -> Routes:
        card, count = self.traffic.card, len(priced.slot)
        nodes = np.full(count, int(card.survive == "node"))
        if card.availability and count:
            sizes = zip(
                need.whole().max(axis=(1, 2)).tolist(), self.slots.nodes[priced.slot].tolist(), strict=True
            )
            nodes = np.array([spare_nodes_for(self.case.catalog, card, int(n), width) for n, width in sizes])
        return Routes(
            workload=np.full(count, self.workload),
            slot=priced.slot,
            cache=priced.cache,
            measured=np.full(count, measured),
            included=np.full(count, included),
            need=need,
            spares=np.maximum(nodes, int(card.survive == "replica")),
            spread=nodes > 0,
            stored_gb_s=priced.stored_gb_s,
            restored_gb=priced.restored_gb,
        )

    def _price(self, traffic: Traffic, chosen: Ints, cache: int) -> _Priced:
        slots, setting = self.slots, CACHE_SETTINGS[cache]
        keys = np.column_stack([slots.fleet_row[chosen], slots.links[chosen] * (setting.tier != "none")])
        _, first, back = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        fleet = slots.fleet.take(slots.fleet_row[chosen[first]])
        calls = calls_on(fleet, slots.links[chosen[first]], traffic, setting)
        rates = rates_per_replica(
            fleet, calls.work, calls.caller, self.sizing.slowdown, traffic.peak_calls_per_s.max()
        )
        stored_gb_s = calls.stored_byte_s[back] / 1e9 * (setting.tier != "gpu")
        return _Priced(
            chosen, np.full(len(chosen), cache), rates[back], stored_gb_s, calls.restored_bytes[back] / 1e9
        )

    def _cache_choices(self, traffic: Traffic, chosen: Ints) -> list[_Priced]:
        """First, the lightest of the settings that need only the memory that comes with the GPUs.

        Then each setting that may need more, where it is lighter still.
        """
        best = self._price(traffic, chosen, 0)
        venue, peak = self.slots.venue[chosen], traffic.peak_calls_per_s.max(keepdims=True)
        own_gb = (
            np.array([v.cache_gb_per_node / v.gpus_per_node for v in self.venues])[venue]
            * self.slots.gpus[chosen]
        )

        def replicas(priced: _Priced) -> Floats:
            need = Need.of(np.maximum(priced.rates, 1e-12), peak)
            return np.where(priced.rates[:, 0] > 0, (need.load + need.headroom).ravel(), np.inf)

        least, rows = replicas(best), np.arange(len(chosen))
        further: list[tuple[_Priced, Ints]] = []
        for cache in _LONGEST_FIRST if traffic.reuse_share else ():
            setting, priced = CACHE_SETTINGS[cache], self._price(traffic, chosen[rows], cache)
            needed = replicas(priced)
            included = priced.rates[:, -1] / traffic.peak_factor * priced.stored_gb_s <= own_gb[rows]
            better = included & (needed < least[rows])
            least[rows[better]], best.cache[rows[better]] = needed[better], cache
            best.rates[rows[better]], best.stored_gb_s[rows[better]] = (
                priced.rates[better],
                priced.stored_gb_s[better],
            )
            # The shared cache is reached over the same link as server memory, so it performs alike.
            for index, other in enumerate(CACHE_SETTINGS):
                if setting.tier == "host" and other.tier != "gpu" and other.intervals == setting.intervals:
                    keep = (
                        np.array([self._has_tier(v, other.tier) for v in self.venues])[venue[rows]]
                        & ~included
                    )
                    read_gb = priced.restored_gb * (other.tier == "shared")
                    paid = replace(priced, cache=np.full(len(rows), index), restored_gb=read_gb)
                    further.append((paid.take(keep), rows[keep]))
            # Where a longer retention is included and helps, a shorter one has nothing to add.
            if not len(rows := rows[~better] if setting.tier == "host" else rows):
                break
        best.restored_gb[:] = 0
        lighter = (paid.take(replicas(paid) < least[at] * (1 - _WORTH_PAYING_FOR)) for paid, at in further)
        return [best.take(best.rates[:, 0] > 0), *lighter]

    def _has_tier(self, venue: Venue, tier: str) -> bool:
        if tier == "shared":
            allowed = self.case.spec.allow.shared_caches
            offered = bool(self.case.catalog.shared_caches if allowed is None else allowed)
            return venue.owned and offered and not self.traffic.card.isolated
        return tier == "host" and (venue.cache_gb_per_node > 0 or venue.memory_kits_per_node > 0)
