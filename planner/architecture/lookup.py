"""Finds a model by its id, or by the path of its config or card."""

import os
from pathlib import Path

from planner.architecture.card import card_from_config
from planner.errors import InputError
from planner.schema.catalog_loader import shipped_catalog
from planner.schema.faults import shown
from planner.schema.model_card import ModelCard
from planner.schema.problems import read_record
from planner.schema.words import spelling, suggestion

_CARD_SUFFIXES = (".yaml", ".yml")


def find_model(name: str, folder: Path = Path()) -> ModelCard:
    """A shipped model; or a `config.json`, its folder or a card, at a path that may start from `folder`."""
    path = folder / name.replace("\\", "/")
    if path.suffix.casefold() in _CARD_SUFFIXES:
        return read_record(ModelCard, path)
    if path.suffix.casefold() == ".json":
        return card_from_config(path)
    models = shipped_catalog().models
    if known := spelling(name, models):
        return models[known]
    # Unlike Path.is_file, this takes a name that is too long for a path as no file.
    for config in (path / "config.json", path):
        if os.path.isfile(config):  # noqa: PTH113
            return card_from_config(config)
    hint = suggestion(name, models, 'List the ids with "planner catalog models".')
    raise InputError(f'"{shown(name)}" is not a known model. {hint} A path to a config.json also works.')
