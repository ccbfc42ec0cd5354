"""Request logs: reading them, and what they say about demand."""

from planner.traces.card import card_fields
from planner.traces.reading import read_trace
from planner.traces.trace import Trace

__all__ = ["Trace", "card_fields", "read_trace"]
