"""The one reader of CSV, as people and spreadsheets save it."""

from planner.tables.numbers import Numbers, read_numbers
from planner.tables.table import Table, column_key, parse_table, read_table

__all__ = ["Numbers", "Table", "column_key", "parse_table", "read_numbers", "read_table"]
