"""Why something cannot serve a workload."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rejection:
    subject: str
    """A model, an API offer, a server class, or a model on a GPU."""
    key: str
    """The key of the case that rules it out."""
    reason: str
    needed: str | None = None
    """The value of that key at which it would pass."""
    shortfall: float = float("inf")
    """What it needs over what it is allowed, to find the nearest miss."""
