"""Reads the shipped catalogs and model cards."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from planner.files import bundled
from planner.schema.catalog import Catalog
from planner.schema.document import Loader


@cache
def shipped_catalog() -> Catalog:
    """Everything in `catalogs/` and `models/`. It is shared, so do not change its mappings."""
    kinds = [kind for kind in Catalog.model_fields if kind != "models"]
    entries = {kind: _read(bundled("catalogs") / f"{kind}.yaml")[kind] for kind in kinds}
    cards = [_read(path) for path in sorted(bundled("models").glob("*.yaml"))]
    return Catalog.model_validate(entries | {"models": {card["id"]: card for card in cards}})


@cache
def catalog_date() -> str:
    """The date of the newest shipped price."""
    catalog = shipped_catalog()
    priced = (catalog.servers, catalog.shared_caches, catalog.parts, catalog.cloud_gpus, catalog.apis)
    return max(entry.as_of or "" for entries in priced for entry in entries.values())


def _read(path: Path) -> Any:
    return yaml.load(path.read_bytes(), Loader=Loader)
