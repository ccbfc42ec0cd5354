"""Turns a Hugging Face `config.json` into a model card."""

from planner.architecture.card import card_from_config

__all__ = ["card_from_config"]
