"""Each workload's share of the cash."""

from collections import defaultdict

from planner.plan.document import WorkloadRow
from planner.plan.service import Service, limits_of
from planner.verify.audit import Audit

Shares = dict[str, float]


def workload_rows(checked: Audit, service: Service) -> list[WorkloadRow]:
    """A server or rental is divided by GPU-hours held. What supports them follows the money so divided."""
    costs = _to_the_cent(_costs(checked, service), round(sum(checked.ledger.by_year), 2))
    rows = []
    for traffic in checked.demand.traffic:
        calls, cost = float(traffic.calls.sum()), costs[traffic.name]
        hits = sum(
            float(traffic.calls[sent.year - 1] @ sent.shares) * service.hit_rate(sent) * traffic.inputs.mean
            for sent in checked.design.assignments
            if sent.workload == traffic.name
        )
        tokens = calls * (traffic.inputs.mean + traffic.outputs.mean)
        rows.append(
            WorkloadRow(
                workload=traffic.name,
                cost=cost,
                per_million_tokens=round(cost / tokens * 1e6, 6),
                per_million_computed_tokens=round(cost / (tokens - hits) * 1e6, 6),
                per_million_output_tokens=round(cost / (calls * traffic.outputs.mean) * 1e6, 6),
                privacy=traffic.card.privacy,
                limits=limits_of(traffic),
                percentile=traffic.card.latency.percentile,
            )
        )
    return rows


def _costs(checked: Audit, service: Service) -> Shares:
    catalog = checked.case.catalog
    by_venue: dict[tuple[str | None, str | None], Shares] = defaultdict(lambda: defaultdict(float))
    for sent in checked.design.assignments:
        if (pool := checked.design.pool_of(sent)) is not None:
            gpu_hours = service.gpu_hours(sent, pool)
            by_venue[pool.site, pool.product][sent.workload] += gpu_hours
            by_venue[None, None][sent.workload] += gpu_hours
            if pool.site is not None:
                server = catalog.servers[pool.product]
                by_venue[pool.site, None][sent.workload] += (
                    gpu_hours * max(server.price, 1) / server.gpu_count
                )
    costs = {traffic.name: 0.0 for traffic in checked.demand.traffic}
    for line in checked.ledger.lines:
        keys = ((line.site, line.venue), (line.site, None), (None, None))
        users = (by_venue[key] for key in keys if sum(by_venue[key].values()) > 0)
        weights = (
            {line.workload: 1.0} if line.workload is not None else next(users, dict.fromkeys(costs, 1.0))
        )
        whole = sum(weights.values())
        for workload, weight in weights.items():
            costs[workload] += line.total * weight / whole
    return costs


def _to_the_cent(costs: Shares, cash_total: float) -> Shares:
    rounded = {name: round(cost, 2) for name, cost in costs.items()}
    largest = max(rounded, key=rounded.__getitem__)
    rounded[largest] = round(rounded[largest] + cash_total - sum(rounded.values()), 2)
    return rounded
