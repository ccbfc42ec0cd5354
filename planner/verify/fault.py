"""Something that a design gets wrong."""

from dataclasses import dataclass

# Shares are stored to nine decimals, and the solver works to about seven.
TOLERANCE = 1e-5


@dataclass(frozen=True)
class Fault:
    message: str
    overloaded_pool: str | None = None
    crowded_site: str | None = None
    """Where the racks do not suffice."""
