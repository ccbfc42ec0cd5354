"""What every type of a case or catalog has in common."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Frozen, and strict about unknown keys. A docstring under a field is its description."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )


class Sourced(Record):
    """A catalog entry, with where its figures come from."""

    source: str = "the case file"
    """Where the figures come from."""
    as_of: str | None = None
    """When they were true."""
    basis: Literal["published", "street price", "estimate", "quote", "user"] = "user"
    """What kind of figure the main one is."""
    evidence: Literal["direct", "relayed", "mixed", "none"] = "direct"
    """`relayed`: taken from third-party notes that cite the source, which was not opened."""
    estimated: tuple[str, ...] = ()
    """Fields that are derived, borrowed or recalled."""
    notes: str = ""
    """Anything that a reader of the figures should know."""
