"""When, and at what demand, the plan costs the same as each baseline."""

from collections.abc import Iterator, Sequence
from typing import Literal

from planner.factory.ledger import present_value
from planner.plan.finance_rows import Baseline, Baselines, BreakEven
from planner.schema.finance import Finance

_HALF_CENT = 0.005
# Present values are rounded to the cent, so a difference of them may be a few cents out.
_NOTHING = 0.05


def break_evens(
    finance: Finance, plan: Baseline, baselines: Baselines, utilisation: float | None
) -> Iterator[BreakEven]:
    for name, other in baselines:
        if other is None or other.by_use_by_year is None:
            continue
        saving = round(other.objective - plan.objective, 2)
        by_use = present_value(finance, _less(other.by_use_by_year, plan.by_use_by_year))
        volume, cheaper = _volume(by_use - saving, by_use)
        yield BreakEven(
            baseline=name,
            saving=saving,
            months=_months(
                _less(plan.by_year, other.by_year), _less(plan.upfront_by_year, other.upfront_by_year)
            ),
            volume=volume,
            cheaper=cheaper,
            utilisation=round(volume * utilisation, 6) if volume and utilisation else None,
        )


def _less(first: Sequence[float] | None, second: Sequence[float] | None) -> list[float]:
    return [a - b for a, b in zip(first or (), second or (), strict=True)]


def _months(extra: list[float], extra_upfront: list[float]) -> float | None:
    """Equipment is paid for at the start of its year, and all else evenly through it."""
    months = behind = 0.0
    for year, (cash, upfront) in enumerate(zip(extra, extra_upfront, strict=True)):
        at_start, behind = behind + upfront, behind + cash
        if behind > _HALF_CENT:
            months = 12.0 * (year + 1)
        elif at_start > _HALF_CENT:
            months = 12 * (year + at_start / (at_start - behind))
    return None if behind > _HALF_CENT else round(months, 6)


def _volume(
    extra_fixed: float, saved_by_use: float
) -> tuple[float | None, Literal["above", "below", "always", "never", "same"]]:
    """At a share v of the demand, the plan saves v x saved_by_use - extra_fixed."""
    if abs(extra_fixed) <= _NOTHING and abs(saved_by_use) <= _NOTHING:
        return None, "same"
    if extra_fixed <= _NOTHING and saved_by_use >= -_NOTHING:
        return None, "always"
    if extra_fixed >= -_NOTHING and saved_by_use <= _NOTHING:
        return None, "never"
    return round(extra_fixed / saved_by_use, 6), "above" if saved_by_use > 0 else "below"
