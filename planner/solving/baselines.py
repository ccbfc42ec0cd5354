"""The plans that put everything in one kind of place."""

from dataclasses import dataclass

import numpy as np

from planner.candidates.options import Options
from planner.plan.document import Baseline
from planner.solving.runner import Found

KINDS: dict[str, tuple[str, ...]] = {
    "all_private": ("private",),
    "all_cloud": ("cloud-gpu", "cloud-api"),
    "all_frontier": ("frontier",),
}


@dataclass(frozen=True)
class Narrowing:
    """Every workload that can go to these placements must; the others are `left` free."""

    placements: list[tuple[str, ...]]
    left: tuple[str, ...]

    @classmethod
    def to(cls, options: Options, wanted: tuple[str, ...]) -> "Narrowing | None":
        """None where no workload can move."""
        there = np.array([venue.placement in wanted for venue in options.venues], dtype=bool)
        able = set(options.routes.workload[there[options.route_venue]].tolist())
        able |= {
            each.workload for each in options.apis if options.case.catalog.apis[each.api].placement in wanted
        }
        names, spec = [traffic.name for traffic in options.demand.traffic], options.case.spec
        placements = [
            wanted if index in able else spec.placements_for(traffic.card)
            for index, traffic in enumerate(options.demand.traffic)
        ]
        left = tuple(name for index, name in enumerate(names) if index not in able)
        return cls(placements, left) if able else None

    def admits(self, found: Found) -> bool:
        catalog, design = found.audit.case.catalog, found.audit.design
        allowed = dict(zip(found.audit.demand.by_name, self.placements, strict=True))
        return all(
            (
                pool.venue(found.audit.case).placement
                if (pool := design.pool_of(sent))
                else catalog.apis[sent.api or ""].placement
            )
            in allowed[sent.workload]
            for sent in design.assignments
        )

    def baseline(self, found: Found) -> Baseline:
        ledger = found.audit.ledger
        return Baseline(
            objective=ledger.objective,
            left=self.left,
            by_year=tuple(ledger.by_year),
            residual_value=ledger.residual_value,
        )
