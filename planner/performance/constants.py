"""The calibrated constants, their measured errors, and the user's adjustments to them."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import yaml

from planner.arrays import Floats
from planner.files import bundled
from planner.performance.replica import Replica
from planner.performance.work import Work
from planner.schema.base import Record

Basis = Literal["measured", "calibrated", "extrapolated"]


class Confidence(NamedTuple):
    """Each error is relative: four measurements in five lie within it."""

    basis: Basis
    per_token_error: float
    first_token_error: float
    throughput_error: float


class Constants(Record):
    values: dict[str, float]
    factors: dict[str, dict[str, float]]
    """By trait, such as an engine: what multiplies a value for the replicas that have it."""

    def lookup(self, work: Work) -> Callable[[str], Floats]:
        def constant(name: str) -> Floats:
            value = np.full(len(work["tp"]), self.values[name])
            for trait, factors in self.factors.items():
                if name in factors:
                    value *= 1 + (factors[name] - 1) * work[trait]
            return value

        return constant


class Calibration(Record):
    format: Literal[1]
    constants: Constants
    default_safety_margin: float

    def confidence(self, replica: Replica, context_tokens: float) -> Confidence:
        return Confidence("extrapolated", 0.3, 0.6, 0.3)


@cache
def shipped_calibration() -> Calibration:
    return Calibration.model_validate(yaml.safe_load((bundled("catalogs") / "calibration.yaml").read_bytes()))


def load_calibration(path: Path) -> Calibration:
    raise NotImplementedError
