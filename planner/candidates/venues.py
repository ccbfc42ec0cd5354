"""The server classes and rental offers that a case may use."""

from collections.abc import Iterator
from math import inf

from planner.candidates.rejections import Rejection
from planner.factory.equipment import rack_limit_w
from planner.factory.venue import Venue
from planner.schema.case import Case
from planner.schema.hardware import Server
from planner.schema.site import Site


def may_buy(case: Case, site: str, server_id: str) -> bool:
    spec = case.spec
    free = spec.ordered(site, "server", server_id, spec.years) is None
    allowed = spec.allow.servers is None or server_id in spec.allow.servers
    return (free and allowed) or spec.ever_ordered(site, "server", server_id) > 0


def list_venues(case: Case) -> tuple[list[Venue], list[Rejection]]:
    venues: list[Venue] = []
    rejections: list[Rejection] = []
    for name, site in case.spec.sites.items():
        present = {each.server for each in site.owned}
        for server_id, server in case.catalog.servers.items():
            named = (
                case.spec.ever_ordered(name, "server", server_id) > 0
                or server_id in present
                or server_id in (case.spec.allow.servers or ())
            )
            if _gpu_allowed(case, server.gpu, named) and (
                server_id in present or may_buy(case, name, server_id)
            ):
                unfit = list(_site_faults(case, name, site, server_id, server))
                rejections += unfit
                if not unfit:
                    venues.append(Venue.of(case, name, server_id))
    allow = case.spec.allow
    rented = [
        Venue.of(case, None, offer_id)
        for offer_id, offer in case.catalog.cloud_gpus.items()
        if (allow.cloud_gpus is None or offer_id in allow.cloud_gpus)
        and (allow.providers is None or offer.provider in allow.providers)
        and _gpu_allowed(case, offer.gpu, named=allow.cloud_gpus is not None)
        and min(_prices(case, offer_id)[: 3 if case.spec.years >= 3 else 2]) < inf
    ]
    for venue in list(rented):
        if any(other is not venue and _no_worse(case, other, venue) for other in rented):
            rented.remove(venue)
    return venues + rented, rejections


def _gpu_allowed(case: Case, gpu: str, named: bool) -> bool:
    if case.spec.allow.gpus is not None:
        return gpu in case.spec.allow.gpus
    return named or case.catalog.gpus[gpu].ordinary


def _site_faults(case: Case, name: str, site: Site, server_id: str, server: Server) -> Iterator[Rejection]:
    needs = f"{server.max_w / 1000:g} kW"
    rack_w = (site.rack_power or inf) if server.whole_rack else rack_limit_w(case.catalog, site)
    if server.cooling == "liquid" and site.cooling == "air":
        yield Rejection(server_id, f"sites.{name}.cooling", "it needs liquid cooling", "liquid")
    if server.max_w > rack_w:
        why = f"it draws {needs}, and a rack takes {rack_w / 1000:g} kW"
        yield Rejection(server_id, f"sites.{name}.rack_power", why, needs)


def _prices(case: Case, offer_id: str) -> list[float]:
    offer = case.catalog.cloud_gpus[offer_id]
    hourly = (offer.on_demand_per_hour, offer.one_year_per_hour, offer.three_year_per_hour)
    egress = case.catalog.parts["egress"].price if offer.egress_per_gb is None else offer.egress_per_gb
    return [*(inf if price is None else price for price in hourly), egress]


def _no_worse(case: Case, one: Venue, other: Venue) -> bool:
    """Whether the first offer can stand in for the second in any plan, at no more cost."""
    caches = any(card.reuse for card in case.spec.workloads.values())
    placed = any("data" in card.model_fields_set for card in case.spec.workloads.values())
    return (
        (one.gpu, one.gpus_per_node) == (other.gpu, other.gpus_per_node)
        and not (placed and (one.provider, one.region) != (other.provider, other.region))
        and one.fabric_gbps_per_gpu >= other.fabric_gbps_per_gpu
        and not (
            caches and (one.cache_gb_per_node < other.cache_gb_per_node or one.link_gbps < other.link_gbps)
        )
        and all(a <= b for a, b in zip(_prices(case, one.product), _prices(case, other.product), strict=True))
    )
