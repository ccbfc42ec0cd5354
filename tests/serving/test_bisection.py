"""Testing several halvings in one go ends where one halving at a time does."""

import numpy as np
import pytest

from planner.serving.bisection import bracket


@pytest.mark.parametrize("rows", [0, 1, 20, 50, 300])
@pytest.mark.parametrize("halvings", [1, 5, 6, 8])
def test_the_bounds_are_the_cell_that_holds_the_point(rows, halvings):
    """From 1 to 2 ** 256, each halving halves the range of the exponent."""
    exponent, cell = np.random.default_rng(0).uniform(0, 256, rows), 256 / 2**halvings
    low, high = bracket(
        lambda at: lambda values: values < 2 ** exponent[at], np.ones(rows), np.full(rows, 2.0**256), halvings
    )
    assert np.log2(low).tolist() == (exponent // cell * cell).tolist()
    assert np.log2(high).tolist() == (exponent // cell * cell + cell).tolist()
