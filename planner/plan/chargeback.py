"""Each workload's share of the cash."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from planner.arrays import Floats
from planner.plan.cards import card_of
from planner.plan.finance_rows import Chargeback, UnitCosts
from planner.plan.service import limits_of
from planner.plan.usage import Usage
from planner.plan.workload_rows import WorkloadRow

_DIRECT, _USED, _IDLE, _SPARE = range(4)
Place = tuple[str | None, str | None]
"""A site and what is in it. Without the second, all of the site; without either, everything."""


@dataclass(frozen=True)
class _Served:
    requests: float
    tokens: float
    computed_tokens: float
    output_tokens: float

    def unit_costs(self, cost: float) -> UnitCosts:
        return UnitCosts(
            requests=round(self.requests, 3),
            per_request=round(cost / self.requests, 12),
            per_million_tokens=round(cost / self.tokens * 1e6, 6),
            per_million_computed_tokens=round(cost / self.computed_tokens * 1e6, 6),
            per_million_output_tokens=round(cost / self.output_tokens * 1e6, 6),
        )


def charge_back(usage: Usage) -> tuple[list[WorkloadRow], UnitCosts]:
    """A server or rental is divided by GPU-hours held. What supports them follows the money so divided."""
    checked, served = usage.checked, list(_served(usage))
    cash_total = round(sum(checked.ledger.by_year), 2)
    costs = _costs(usage)
    parts = _to_the_cent(costs.ravel(), cash_total).reshape(costs.shape)
    rows = [
        WorkloadRow(
            workload=traffic.name,
            cost=cost,
            **dict(amounts.unit_costs(cost)),
            chargeback=Chargeback(**dict(zip(Chargeback.model_fields, own.tolist(), strict=True))),
            privacy=traffic.card.privacy,
            limits=limits_of(traffic),
            percentile=traffic.card.latency.percentile,
            card=card_of(checked.case.spec, traffic),
        )
        for traffic, amounts, own, cost in zip(
            checked.demand.traffic, served, parts, parts.sum(axis=1).round(2).tolist(), strict=True
        )
    ]
    whole = _Served(
        sum(row.requests for row in rows if row.card.stage_of is None),
        sum(each.tokens for each in served),
        sum(each.computed_tokens for each in served),
        sum(each.output_tokens for each in served),
    )
    return rows, whole.unit_costs(cash_total)


def _served(usage: Usage) -> Iterator[_Served]:
    demand, cached_calls = usage.checked.demand, defaultdict[str, float](float)
    for sent in usage.checked.design.assignments:
        calls = float(demand.named(sent.workload).calls[sent.year - 1] @ sent.shares)
        cached_calls[sent.workload] += calls * usage.service.hit_rate(sent)
    for traffic in demand.traffic:
        calls = float(traffic.calls.sum())
        tokens = calls * (traffic.inputs.mean + traffic.outputs.mean)
        computed = tokens - cached_calls[traffic.name] * traffic.inputs.mean
        yield _Served(float(traffic.requests.sum()), tokens, computed, calls * traffic.outputs.mean)


def _costs(usage: Usage) -> Floats:
    """A row for each workload, and a column for each part of its chargeback."""
    index = {name: at for at, name in enumerate(usage.checked.demand.by_name)}
    shares, costs = _shares(usage, index), np.zeros((len(index), 4))
    for line in usage.checked.ledger.lines:
        places = ((line.site, line.venue), (line.site, None), (None, None))
        share = next((shares[place] for place in places if place in shares), None)
        if line.workload is not None:
            costs[index[line.workload], _DIRECT] += line.total
        elif share is None:
            costs[:, _IDLE] += line.total / len(index)
        elif line.site and (line.site, line.venue) not in shares:
            costs[:, _IDLE] += line.total * share.sum(axis=1)
        else:
            costs += line.total * share
    return costs


def _shares(usage: Usage, index: dict[str, int]) -> dict[Place, Floats]:
    """How the cash of each place that serves anything is divided. Each adds up to one."""

    def weights(site: str | None, product: str) -> dict[Place, float]:
        found: dict[Place, float] = {(site, product): 1, (None, None): 1}
        if site is not None:
            server = usage.checked.case.catalog.servers[product]
            found[site, None] = max(server.price, 1) / server.gpu_count
        return found

    paid = defaultdict[Place, float](float)
    for venue, paid_hours in usage.paid_hours.items():
        for place, weight in weights(*venue).items():
            paid[place] += weight * paid_hours
    hours = defaultdict[Place, Floats](lambda: np.zeros((len(index), 3)))
    for each in usage.held:
        for place, weight in weights(each.pool.site, each.pool.product).items():
            hours[place][index[each.workload]] += weight * np.array(
                [each.hours, each.used_hours, each.spare_hours]
            )
    shares: dict[Place, Floats] = {}
    for place, table in hours.items():
        held, used, spare = table.T
        if held.any():
            share = shares[place] = np.zeros((len(index), 4))
            whole = max(paid[place], held.sum())
            share[:, _USED], share[:, _SPARE] = used / whole, spare / whole
            share[:, _IDLE] = np.maximum(held / held.sum() - (used + spare) / whole, 0)
    return shares


def _to_the_cent(costs: Floats, cash_total: float) -> Floats:
    rounded = costs.round(2)
    rounded[rounded.argmax()] += cash_total - rounded.sum()
    return rounded.round(2)
