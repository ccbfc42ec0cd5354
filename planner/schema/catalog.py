"""Everything that can be chosen."""

from typing import get_args

from planner.schema.base import Record, Sourced
from planner.schema.hardware import Gpu, Part, Rule, Server, SharedCache
from planner.schema.model_card import ModelCard
from planner.schema.offers import Api, CloudGpu


class Catalog(Record):
    """Entries by id."""

    gpus: dict[str, Gpu]
    servers: dict[str, Server]
    shared_caches: dict[str, SharedCache]
    parts: dict[str, Part]
    rules: dict[str, Rule]
    cloud_gpus: dict[str, CloudGpu]
    apis: dict[str, Api]
    models: dict[str, ModelCard]


ENTRY_TYPES: dict[str, type[Sourced]] = {
    kind: get_args(field.annotation)[1] for kind, field in Catalog.model_fields.items()
}
QUOTABLE: dict[str, list[str]] = {
    kind: prices
    for kind, entry in ENTRY_TYPES.items()
    if (prices := [name for name in entry.model_fields if name.endswith(("price", "_per_hour", "_per_mtok"))])
}
"""By kind of entry: the prices that a price list can replace."""
