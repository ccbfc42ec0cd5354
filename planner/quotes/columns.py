"""The columns of a price list, as vendors name them, and how each is read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from math import ceil, isnan

import numpy as np

from planner.errors import Problem
from planner.schema.currency import codes_of, split_mark
from planner.schema.faults import shown
from planner.tables import Table, column_key, read_numbers
from planner.tables.times import ordinal

NAMES = {
    "item": ("item", "catalog id", "catalog item", "id", "product id", "product"),
    "part number": ("part number", "part no", "part", "pn", "sku", "mpn", "mfr part number", "article number"),
    "description": ("description", "name", "product name", "model"),
    "net price": ("net price", "net unit price", "unit net price", "your price", "discounted price"),
    "price": ("unit price", "price each", "price per unit", "unit cost", "price"),
    "list price": ("list price", "unit list price", "msrp"),
    "currency": ("currency", "ccy", "currency code"),
    "discount": ("discount", "disc", "discount percent", "discount pct", "discount rate"),
    "expiry": ("expiry", "expires", "expiry date", "expiration", "expiration date",
               "valid until", "valid to", "valid through"),
    "lead time": ("lead time", "delivery time", "delivery"),
    "vendor": ("vendor", "supplier"),
    "date": ("quote date", "date", "as of"),
}  # fmt: skip
_SUFFIXES = {
    "lead time": ("days", "weeks", "wks", "months", "in days", "in weeks"),
    **dict.fromkeys(
        ("net price", "price", "list price"), ("USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR")
    ),
}
EXPECTED = ["item", "price", "part number"] + [
    f"{name} {suffix}"
    for key, names in NAMES.items()
    for name in names
    for suffix in ("", *_SUFFIXES.get(key, ()))
]
_BLANK = ("", "-", "\u2013", "\u2014", "n/a", "na", "none", "null")
_DAYS = {"d": 1, "day": 1, "businessday": 1.4, "workingday": 1.4, "w": 7, "wk": 7, "week": 7, "month": 30.5}
_LEAD_TIME = re.compile(r"(?:[\d.,]+ ?(?:-|\u2013|to) ?)?(\d{1,4}(?:[.,]\d\d?)?) ?([a-z .]*)")
_LONGEST_LEAD_DAYS = 1100


class Columns:
    """Reads the cells of the rows that are used. Every fault goes to `problems`, and its value is then None."""

    def __init__(self, table: Table, problems: list[Problem]) -> None:
        self.table, self._problems = table, problems
        self.names = {key: self._find(key) for key in NAMES}

    def _find(self, key: str) -> str | None:
        for name in NAMES[key]:
            # Such as "Price (EUR)" and "Lead time, weeks".
            longer = [
                each
                for each in self.table.names
                if column_key(each).startswith(column_key(name))
                and (
                    (rest := column_key(each)[len(column_key(name)) :])
                    in map(column_key, _SUFFIXES.get(key, ()))
                    or (
                        "price" in key
                        and rest
                        and re.search(rf"\W{rest.upper()}\W*$", each)
                        and codes_of(rest)
                    )
                )
            ]
            if found := self.table.find(name) or self.table.find(*longer):
                return found
        return None

    def text(self, key: str) -> list[str]:
        name = self.names[key]
        cells = self.table.cells(name).tolist() if name else [""] * len(self.table)
        return ["" if cell.casefold() in _BLANK else cell for cell in cells]

    def report(self, row: int, key: str, cause: str, fix: str | None = None) -> None:
        self._problems.append(self.table.problem(row, self.names[key], cause, fix))

    def amounts(self, key: str, rows: Iterable[int]) -> dict[int, tuple[float, str | None]]:
        """Each with the sign or code beside it. Blank cells are absent."""
        cells = self.text(key)
        parts = {row: split_mark(cells[row]) for row in rows if cells[row]}
        numbers = self._numbers(key, {row: digits for row, (digits, _) in parts.items()})
        return {row: (number, parts[row][1]) for row, number in numbers.items()}

    def header_mark(self, key: str) -> str | None:
        name = self.names[key] or ""
        sign = re.search(r"\b[A-Z]{1,2}\$|[$€£¥₹₩]", name)
        rests = (column_key(name).removeprefix(column_key(each)) for each in NAMES[key])
        rest = min(rests, key=len)
        return rest.upper() or (sign[0] if sign else None)

    def discounts(self, rows: Iterable[int]) -> dict[int, float]:
        """A number with no sign is a percentage where the header or a value above 1 shows it."""
        cells = self.text("discount")
        given = {row: cells[row].removesuffix("%").strip() for row in rows if cells[row]}
        for row in [row for row, cell in given.items() if split_mark(cell)[1]]:
            self.report(row, "discount", f'"{shown(given.pop(row))}" is an amount.', "Write a percentage.")
        numbers = self._numbers("discount", given)
        bare = [number for row, number in numbers.items() if number and not cells[row].endswith("%")]
        in_header = bool(re.search("%|pct|percent", self.names["discount"] or "", re.IGNORECASE))
        percentages = all(number > 1 for number in bare) or (in_header and max(bare) > 1)
        fractions = all(number < 1 for number in bare) and not in_header
        found = {}
        for row, number in numbers.items():
            signed = cells[row].endswith("%") or not number
            share = number / 100 if signed or percentages else number
            if not (signed or percentages or fractions):
                cause = f'"{shown(cells[row])}" could be a fraction or a percentage.'
                self.report(row, "discount", cause, "Write it with a percent sign.")
            elif not 0 <= share < 1:
                self.report(row, "discount", f'"{shown(cells[row])}" is not from 0 to below 100%.')
            else:
                found[row] = share
        return found

    def lead_days(self, rows: Iterable[int]) -> dict[int, int]:
        """Of a range, the longer end."""
        cells, found = self.text("lead time"), {}
        in_header = re.search("day|week|wk|month", (self.names["lead time"] or "").casefold())
        for row in (row for row in rows if cells[row]):
            text = " ".join(cells[row].casefold().split())
            match = _LEAD_TIME.fullmatch(
                "0 days" if text in ("in stock", "stock", "immediate", "0") else text[:60]
            )
            unit = match and (column_key(match[2]).removesuffix("s") or (in_header and in_header[0]))
            if match is None or unit not in _DAYS:
                cause = f'"{shown(cells[row])}" is not a time with its unit.'
                self.report(row, "lead time", cause, 'Write it like "6 weeks" or "45 days".')
            elif (days := float(match[1].replace(",", ".")) * _DAYS[unit]) > _LONGEST_LEAD_DAYS:
                self.report(row, "lead time", f'"{shown(cells[row])}" is more than three years.')
            else:
                found[row] = ceil(days - 1e-9)
        return found

    def dates(self, key: str, rows: Iterable[int]) -> dict[int, date]:
        """Whether 01/02/2027 is day first is taken from the file's other dates, never guessed."""
        readings = {
            cell: _date_readings(cell) for each in ("expiry", "date") for cell in self.text(each) if cell
        }
        orders = {tuple(each is not None for each in pair) for pair in readings.values()}
        shown_orders = [at for at, only in enumerate(((True, False), (False, True))) if only in orders]
        cells, found = self.text(key), {}
        for row in (row for row in rows if cells[row]):
            pair = readings[cells[row]]
            days = {pair[shown_orders[0]]} if len(shown_orders) == 1 else set(pair)
            if len(possible := [day for day in days if day]) == 1:
                found[row] = date.fromordinal(possible[0])
            else:
                cause = "could be day first or month first" if possible else "is not a date"
                self.report(row, key, f'"{shown(cells[row])}" {cause}.', "Write it like 2027-03-31.")
        return found

    def _numbers(self, key: str, cells: Mapping[int, str]) -> dict[int, float]:
        """These cells, read in the light of the whole table."""
        if not cells:
            return {}
        name, table = self.names[key] or "", self.table
        column = np.array([cells.get(row, "") for row in range(len(table))], dtype=np.dtypes.StringDType())
        at = table.names.index(name)
        columns = (*table.columns[:at], column, *table.columns[at + 1 :], table.columns[at])
        numbers = read_numbers(replace(table, columns=columns), name)
        for row in cells.keys() & numbers.faults.keys():
            self.report(row, key, numbers.faults[row])
        return {row: float(numbers.values[row]) for row in cells if not isnan(numbers.values[row])}


def _date_readings(cell: str) -> tuple[int | None, int | None]:
    """Its day number with the day first, and with the month first. A time of day is dropped."""
    text = re.split(r"[T ]\d{1,2}:\d\d", cell)[0]
    day_first, month_first = (ordinal(text, order) for order in (True, False))
    return day_first, month_first
