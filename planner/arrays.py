"""Array types, and tables that are dataclasses of equally long arrays."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


@dataclasses.dataclass(frozen=True)
class Columns:
    """Every field is an array, or such a table, whose first axis is the row."""

    def take(self, rows: Ints | Flags) -> Self:
        def part(column: Any) -> Any:
            return column.take(rows) if isinstance(column, Columns) else column[rows]

        return type(self)(**{name: part(column) for name, column in vars(self).items()})

    @classmethod
    def stack(cls, tables: Sequence[Self]) -> Self:
        def joined(columns: list[Any]) -> Any:
            first = columns[0]
            return first.stack(columns) if isinstance(first, Columns) else np.concatenate(columns)

        return cls(**{name: joined([vars(table)[name] for table in tables]) for name in vars(tables[0])})
