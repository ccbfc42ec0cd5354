"""Limits on cash."""

from planner.formulation.program import Program, Rows


def cash_fits_budgets(program: Program) -> Rows:
    yield from ()
