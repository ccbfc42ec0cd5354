"""The pools worth trying, given where a relaxation put each workload."""

from collections.abc import Iterable

from planner.formulation.program import grouped
from planner.formulation.selection import PoolChoice, Selection
from planner.formulation.ways import Way
from planner.solving.pools import merged
from planner.solving.ranking import VenueRanking
from planner.solving.scope import Scope


def shortlist(scope: Scope, outline: Iterable[Way]) -> Selection:
    """Every workload may go to any venue of the outline. Where the outline put it, it has more to choose from."""
    options, outline = scope.options, list(outline)
    venues = sorted({way.venue for way in outline if way.venue is not None})
    routes = scope.routes[options.routes.measured[scope.routes] == 0]
    rankings = {
        venue: VenueRanking(options, routes[options.route_venue[routes] == venue]) for venue in venues
    }
    pools: list[PoolChoice] = list(scope.relaxed.pools)
    for venue, ranking in rankings.items():
        pools += ranking.shared({way.workload for way in outline if way.venue == venue}, alternatives=2)
        pools += ranking.shared(set(ranking.workload.tolist()), alternatives=1)
    for workload, ways in grouped(outline, lambda way: way.workload).items():
        placed = {way.venue for way in ways if way.venue is not None}
        own = [
            pool
            for venue in venues
            for pool in rankings[venue].dedicated(workload, 2 if venue in placed else 1)
        ]
        if any(way.partial for way in ways) or any(rankings[venue].is_large(workload) for venue in placed):
            # The parts of a workload need one model.
            models = [way.api.model for way in ways if way.api]
            models += [
                options.slots.model[pool.slot]
                for v in sorted(placed)
                for pool in rankings[v].dedicated(workload, 1)
            ]
            own += [
                PoolChoice(pool.slot, pool.routes, shared=False, divisible=True)
                for model in dict.fromkeys(models)
                for ranking in rankings.values()
                for pool in ranking.dedicated(workload, 2, model)
            ]
        pools += own
    hosted = {
        (int(options.routes.workload[row]), options.slots.model[p.slot]) for p in pools for row in p.routes
    }
    apis = []
    for offers in grouped(scope.apis, lambda api: api.workload).values():
        cheapest = min(offers, key=lambda api: api.price_per_call)
        apis += [api for api in offers if api is cheapest or (api.workload, api.model) in hosted]
    return Selection(merged(options, pools), tuple(apis), soft_sites=scope.soft_sites)
