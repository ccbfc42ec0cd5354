"""What a cache gives and takes when it keeps each context for a set time after its last use."""

from dataclasses import dataclass
from typing import Literal

from planner.demand.traffic import Traffic

Tier = Literal["none", "gpu", "host", "shared"]

# A link is planned half full at most, where sharing it doubles the time of a transfer.
LINK_UTILISATION = 0.5


@dataclass(frozen=True)
class CacheSetting:
    """Where a workload's contexts are kept, and for how many of its mean reuse intervals."""

    tier: Tier
    intervals: float

    def found_share(self, traffic: Traffic) -> float:
        """The chance that a prefix is still there when it comes back."""
        return traffic.found_within(self.retention_s(traffic))

    def retention_s(self, traffic: Traffic) -> float:
        return self.intervals * traffic.card.reuse.interval if traffic.card.reuse else 0.0

    def residence_s(self, traffic: Traffic) -> float:
        """How long a call's input takes room, on average.

        The part that will be reused stays until the next call takes it over, or until it expires.
        The rest stays for the whole retention time, since nothing tells the two apart.
        """
        share, retention_s = traffic.reuse_share, self.retention_s(traffic)
        return share * traffic.mean_absence_s(retention_s) + (1 - share) * retention_s


NO_CACHE = CacheSetting("none", 0)
CACHE_SETTINGS = (
    NO_CACHE,
    *(CacheSetting("gpu", intervals) for intervals in (1, 3, 6)),
    *(CacheSetting("host", intervals) for intervals in (1, 3, 6)),
    *(CacheSetting("shared", intervals) for intervals in (3, 6)),
)
