"""A place where replicas run: one server class at one site, or one rental offer."""

from dataclasses import dataclass
from math import ceil
from typing import Literal

from planner.schema.case import Case
from planner.schema.catalog import Catalog

TERM_YEARS = (1, 3)


@dataclass(frozen=True)
class Venue:
    site: str | None
    """None when rented."""
    product: str
    """The id of the server class or offer."""
    gpu: str
    gpus_per_node: int
    fabric_gbps_per_gpu: float
    link_gbps: float
    """Of one node, for restoring context."""
    cache_gb_per_node: float
    """Server memory, as sold, that the engines leave free."""
    memory_kits_per_node: int
    provider: str | None
    region: str | None

    @classmethod
    def of(cls, case: Case, site: str | None, product: str) -> "Venue":
        catalog = case.catalog
        machine = catalog.cloud_gpus[product] if site is None else catalog.servers[product]
        fabric_gbps, kits = machine.scaleout_gbps, 0
        link_gbps = max(machine.frontend_gbps, fabric_gbps)
        if site is not None:
            server = catalog.servers[product]
            fabric_gbps = server.scaleout_nics * server.scaleout_gbps / server.gpu_count
            link_gbps = max(server.frontend_gbps, server.scaleout_gbps * min(server.scaleout_nics, 1))
            room_gb = max(server.max_memory_gb - server.memory_gb, 0)
            kits = int(room_gb // max(catalog.rules["memory-kit-gb"].value, 1))
        engine_gb = catalog.rules["engine-memory-gb-per-gpu"].value * machine.gpu_count
        free_gb = max(machine.memory_gb - engine_gb, 0)
        offer = catalog.cloud_gpus[product] if site is None else None
        where = (offer.provider, offer.region) if offer else (None, case.spec.sites[site or ""].region)
        return cls(
            site, product, machine.gpu, machine.gpu_count, fabric_gbps, link_gbps, free_gb, kits, *where
        )

    @property
    def owned(self) -> bool:
        return self.site is not None

    @property
    def placement(self) -> Literal["private", "cloud-gpu"]:
        return "private" if self.owned else "cloud-gpu"

    def nodes_for(self, replica_gpus: int) -> int:
        return ceil(replica_gpus / self.gpus_per_node)

    def gpus_taken(self, replica_gpus: int) -> int:
        """A replica that spans nodes takes them whole."""
        nodes = self.nodes_for(replica_gpus)
        return replica_gpus if nodes == 1 else nodes * self.gpus_per_node

    def restore_link(self, replica_gpus: int) -> tuple[float, float]:
        """The speed in GB/s of the link that a replica restores over, and its share of that link."""
        return self.link_gbps / 8 * self.nodes_for(replica_gpus), min(replica_gpus / self.gpus_per_node, 1)


def term_rates_per_hour(catalog: Catalog, offer_id: str) -> dict[int, float]:
    """The hourly price of each term on offer, by its length in years."""
    offer = catalog.cloud_gpus[offer_id]
    rates = zip(TERM_YEARS, (offer.one_year_per_hour, offer.three_year_per_hour), strict=True)
    return {years: rate for years, rate in rates if rate is not None}
