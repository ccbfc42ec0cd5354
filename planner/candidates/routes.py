"""Each way in which GPUs could serve a workload, with the replicas that it would need."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.arrays import Columns, Floats, Ints
from planner.candidates.models import latency_faults
from planner.candidates.rejections import Rejection
from planner.candidates.slots import Slots
from planner.demand.traffic import Traffic
from planner.factory.venue import Venue
from planner.schema.case import Case
from planner.serving.calls import calls_on
from planner.serving.capacity import Need, rates_per_replica
from planner.serving.pool import Members
from planner.serving.reuse import CACHE_SETTINGS, NO_CACHE
from planner.serving.sizing import Sizing, measurements


@dataclass(frozen=True)
class Routes(Columns):
    """A route is a workload on a slot with a cache setting."""

    workload: Ints
    slot: Ints
    cache: Ints
    """An index into `CACHE_SETTINGS`."""
    measured: Ints
    """1 where the user's test stands in for prediction."""
    need: Need
    stored_gb_s: Floats
    """In server memory or the shared cache, for each call."""
    restored_gb: Floats
    """From the shared cache, for each call."""


@dataclass(frozen=True)
class RouteFinder:
    case: Case
    sizing: Sizing
    venues: Sequence[Venue]
    slots: Slots

    def routes(self, workload: int, traffic: Traffic, models: Sequence[str], why_not: list[Rejection]) -> Routes:
        slots, placements = self.slots, self.case.spec.placements_for(traffic.name)
        tests = measurements(self.case, traffic)
        wanted = set(models)
        predicted: list[int] = []
        tested: dict[tuple[int, str, int], tuple[int, float]] = {}
        for slot, (model, index) in enumerate(zip(slots.model, slots.venue.tolist(), strict=True)):
            venue, gpus = self.venues[index], slots.replica[slot].gpus
            if model not in wanted or venue.placement not in placements:
                continue
            if (model, venue.gpu) not in tests:
                predicted += [slot] * int(slots.predicted[slot])
            for test in tests.get((model, venue.gpu), ()):
                if test.gpus == gpus:
                    tested.setdefault((index, model, gpus), (slot, test.requests_per_second))

        found = [self._measured(workload, traffic, list(tested.values()))]
        candidates = np.array(predicted, dtype=int)
        room = slots.fleet.take(slots.fleet_row[candidates]).longest_sequence_tokens
        fitting = candidates[room >= traffic.context_tokens]
        if len(fitting):
            found += self._predicted(workload, traffic, fitting)
        routes = Routes.stack(found)
        served = {slots.model[slot] for slot in np.unique(routes.slot)}
        why_not += self._reasons(traffic, [model for model in models if model not in served], fitting)
        return routes

    def _measured(self, workload: int, traffic: Traffic, tested: list[tuple[int, float]]) -> Routes:
        count = len(tested)
        load = traffic.hour_requests_per_s * traffic.peak_factor / np.array([rate for _, rate in tested])[:, None, None]
        return Routes(
            workload=np.full(count, workload),
            slot=np.array([slot for slot, _ in tested], dtype=int),
            cache=np.zeros(count, dtype=int),
            measured=np.ones(count, dtype=int),
            need=Need(load, np.zeros_like(load), np.ones_like(load)),
            stored_gb_s=np.zeros(count),
            restored_gb=np.zeros(count),
        )

    def _rates(self, traffic: Traffic, chosen: Ints, cache: int) -> tuple[Floats, Floats, Floats]:
        """Each slot's rates by pool size, and a call's stored and restored bytes."""
        slots, setting = self.slots, CACHE_SETTINGS[cache]
        keys = np.column_stack([slots.fleet_row[chosen], slots.links[chosen] * (setting is not NO_CACHE)])
        _, first, back = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        fleet = slots.fleet.take(slots.fleet_row[chosen[first]])
        calls = calls_on(fleet, slots.links[chosen[first]], traffic, setting)
        rates = rates_per_replica(fleet, calls.work, calls.caller, self.sizing.slowdown)
        return rates[back], calls.stored_byte_s[back], calls.restored_bytes[back]

    def _predicted(self, workload: int, traffic: Traffic, fitting: Ints) -> list[Routes]:
        """Of the cache settings that need only the memory that comes with the GPUs, the one that carries most.

        A setting that may need more is offered as well, where it carries more than that one.
        """
        venue = self.slots.venue[fitting]
        own_gb = np.array([each.cache_gb_per_node / each.gpus_per_node for each in self.venues])[venue]
        own_gb *= self.slots.gpus[fitting]
        best_rates, _, _ = self._rates(traffic, fitting, 0)
        best_cache, best_stored = np.zeros(len(fitting), dtype=int), np.zeros(len(fitting))
        priced: dict[tuple[bool, float], tuple[Floats, Floats, Floats]] = {}
        further = []
        for cache, setting in enumerate(CACHE_SETTINGS[1:] if traffic.reuse_share else (), start=1):
            key = (setting.tier == "gpu", setting.intervals)
            if key not in priced:
                priced[key] = self._rates(traffic, fitting, cache)
            rates, stored_byte_s, restored_bytes = priced[key]
            stored_byte_s = stored_byte_s * (setting.tier != "gpu")
            included = rates[:, -1] / traffic.peak_factor * stored_byte_s <= own_gb * 1e9 * (setting.tier == "host")
            better = included & (rates.sum(axis=1) > best_rates.sum(axis=1))
            best_rates[better], best_cache[better], best_stored[better] = rates[better], cache, stored_byte_s[better]
            if setting.tier != "gpu":
                possible = np.array([self._has_tier(each, setting.tier) for each in self.venues])[venue]
                read_bytes = restored_bytes * (setting.tier == "shared")
                further.append((cache, possible & ~included, rates, stored_byte_s, read_bytes))
        keep = best_rates[:, 0] > 0
        offers = [(best_cache[keep], keep, best_rates, best_stored, np.zeros(len(fitting)))]
        for cache, possible, rates, stored_byte_s, read_bytes in further:
            keep = possible & (rates > best_rates).any(axis=1)
            offers.append((np.full(keep.sum(), cache), keep, rates, stored_byte_s, read_bytes))
        return [
            Routes(
                workload=np.full(len(caches), workload),
                slot=fitting[keep],
                cache=caches,
                measured=np.zeros(len(caches), dtype=int),
                need=Need.of(rates[keep], traffic.peak_calls_per_s),
                stored_gb_s=stored_byte_s[keep] / 1e9,
                restored_gb=read_bytes[keep] / 1e9,
            )
            for caches, keep, rates, stored_byte_s, read_bytes in offers
        ]

    def _has_tier(self, venue: Venue, tier: str) -> bool:
        if tier == "host":
            return venue.cache_gb_per_node > 0 or venue.memory_kits_per_node > 0
        allowed = self.case.spec.allow.shared_caches
        return venue.owned and bool(self.case.catalog.shared_caches if allowed is None else allowed)

    def _reasons(self, traffic: Traffic, models: list[str], fitting: Ints) -> list[Rejection]:
        """For each model that no route serves: its quickest slot's misses, or that it fits nowhere."""
        slots, reasons = self.slots, []
        wanted = set(models)
        tried = np.array([slot for slot in fitting if slots.model[slot] in wanted], dtype=int)
        if len(tried):
            fleet = slots.fleet.take(slots.fleet_row[tried])
            best_cache = max((each for each in CACHE_SETTINGS if each.tier == "gpu"), key=lambda c: c.intervals)
            calls = calls_on(fleet, slots.links[tried], traffic, best_cache)
            idle = Members(fleet, calls, np.arange(len(tried)), np.full(len(tried), 1e-4), np.ones(len(tried)))
            # The last factor leaves room for a little load.
            times = {name: s * self.sizing.slowdown * 1.02 for name, s in idle.latencies_s(idle.pressure()).items()}
            limits = traffic.limits
            shortfall = np.max(
                [
                    times["first_token"] / limits.first_token_s,
                    times["per_token"] / limits.per_token_s,
                    times["response"] / limits.response_s,
                ],
                axis=0,
            )
            for row in np.argsort(shortfall, kind="stable"):
                model, replica = slots.model[tried[row]], slots.replica[tried[row]]
                if model in wanted:
                    wanted.remove(model)
                    subject = f"{model} on {replica.gpus} x {self.venues[slots.venue[tried[row]]].gpu}"
                    reasons += latency_faults(traffic, subject, {name: float(s[row]) for name, s in times.items()})
        why = f"no allowed server or instance holds its weights and a call of {traffic.context_tokens:,.0f} tokens"
        return reasons + [Rejection(model, "allow", why) for model in models if model in wanted]
