"""A plan on about one screen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from planner.plan.document import Baselines, BomRow, PlanDocument
from planner.plan.service_rows import PlacementRow, Times
from planner.report.figures import duration, money, year_spans
from planner.text import printable

_MAIN_CATEGORIES = ("servers", "memory", "cache")
_STOPPED = {
    "gap": "",
    "effort": " Give --gap to search further.",
    "time limit": " The time limit stopped the search.",
    "interrupt": " The search was interrupted.",
}


def render(plan: PlanDocument) -> str:
    sections = (_headline(plan), _placements(plan), _purchases(plan), _cash(plan), _baselines(plan))
    return "\n\n".join(text for lines in sections if (text := "\n".join(lines)))


def columns(rows: Sequence[Sequence[str]], left: int = 1) -> Iterator[str]:
    """Aligned text: the first `left` columns to the left, and the others to the right."""
    cells = [[_one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.ljust(width) if at < left else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield "  ".join(padded).rstrip()


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")


def _headline(plan: PlanDocument) -> Iterator[str]:
    cost, years = plan.cost, len(plan.cost.by_year)
    yield _one_line(f"{plan.name}: {plan.decision}" if plan.name else plan.decision)
    present, cash = money(cost.objective, plan.currency), money(cost.cash_total, plan.currency)
    yield f"Cost over {years} year{'s' * (years > 1)}: {present} at present value, {cash} in cash."
    saving = money(cost.objective - cost.lower_bound, plan.currency)
    bound = money(cost.lower_bound, plan.currency)
    yield f"No plan costs less than {bound}: a proven gap of {cost.gap:.1%} ({saving}).{_STOPPED[plan.stopped_by]}"


def _placements(plan: PlanDocument) -> Iterator[str]:
    layouts = {row.pool: f"{row.gpus_per_replica} x {row.gpu} {row.weights}" for row in plan.pools}
    same: dict[tuple[str, str, str | None], list[PlacementRow]] = defaultdict(list)
    for row in plan.placements:
        same[row.workload, row.product, row.pool].append(row)
    table = [
        ["Workload", "Years", "Placement", "Model", "Runs on", "Share", "First", "Per token", "Response"]
    ]
    for rows in same.values():
        first, shares = rows[0], sorted({f"{row.share:.0%}" for row in rows}, key=lambda text: int(text[:-1]))
        where = f"{first.pool}: {layouts[first.pool]}" if first.pool else first.product.partition("/")[0]
        times = [max(getattr(row.latency, name) or 0 for row in rows) for name in Times.model_fields]
        mark = "?" if first.basis == "unverified" else ""
        table.append(
            [
                first.workload,
                year_spans(row.year for row in rows),
                first.placement,
                first.model.rpartition("/")[2],
                where + (f", {first.cache.tier} cache" if first.cache else ""),
                shares[0] if len(shares) == 1 else f"{shares[0][:-1]}-{shares[-1]}",
                *(duration(seconds or None) + mark for seconds in times),
            ]
        )
    yield from columns(table, left=5)
    assumed = (
        " ? marks an assumed provider speed."
        if any(row.basis == "unverified" for row in plan.placements)
        else ""
    )
    yield f"Times are at each workload's percentile, in its busiest minute.{assumed}"


def _purchases(plan: PlanDocument) -> Iterator[str]:
    years = range(1, len(plan.cost.by_year) + 1)
    same: dict[tuple[bool, str, str | None], list[BomRow]] = defaultdict(list)
    for row in plan.bom:
        if row.capital:
            same[row.category not in _MAIN_CATEGORIES, row.item, row.site].append(row)
    several_sites = len({site for _, _, site in same}) > 1
    table = [["Bill of materials", *(f"Year {year}" for year in years), "Total"]]
    for (_, item, site), rows in sorted(same.items(), key=lambda pair: pair[0][0]):
        label = (
            item
            + (f", {rows[0].unit}" if rows[0].unit != "each" else "")
            + (f" ({site})" if several_sites else "")
        )
        counts = (sum(row.quantity for row in rows if row.year == year) for year in years)
        table.append(
            [
                label,
                *(f"{n:,.0f}" if n else "" for n in counts),
                money(sum(r.total or 0 for r in rows), plan.currency),
            ]
        )
    for offer in dict.fromkeys(rental.offer for rental in plan.design.rentals):
        rows = [row for row in plan.bom if row.category == "cloud-gpu" and row.product == offer]
        counts = (_most_instances(plan, offer, year) for year in years)
        paid = money(sum(row.total or 0 for row in rows), plan.currency)
        table.append([f"Rented {offer}, instances at peak", *(f"{n}" if n else "" for n in counts), paid])
    yield from columns(table) if len(table) > 1 else ["Bill of materials: nothing to buy or rent."]


def _most_instances(plan: PlanDocument, offer: str, year: int) -> int:
    running = [
        r for r in plan.design.rentals if r.offer == offer and r.year <= year < r.year + max(r.term_years, 1)
    ]
    return max(sum(r.quantity for r in running if r.band in (None, band)) for band in range(len(plan.bands)))


def _cash(plan: PlanDocument) -> Iterator[str]:
    years = range(1, len(plan.cost.by_year) + 1)
    kinds: dict[str, list[float]] = {
        kind: [0.0] * len(years) for kind in ("Purchases", "Running", "Rentals", "APIs")
    }
    for row in plan.bom:
        by_use = {"cloud-gpu": "Rentals", "cloud-api": "APIs", "frontier": "APIs"}.get(
            row.category, "Running"
        )
        kinds["Purchases" if row.capital else by_use][row.year - 1] += row.total or 0
    spent = {kind: amounts for kind, amounts in kinds.items() if any(amounts)}
    spent = spent | {"All": list(plan.cost.by_year)} if len(spent) != 1 else spent
    rows = [
        [kind, *(money(each, plan.currency) for each in (*amounts, sum(amounts)))]
        for kind, amounts in spent.items()
    ]
    yield from columns([["Cash", *(f"Year {year}" for year in years), "Total"], *rows])


def _baselines(plan: PlanDocument) -> Iterator[str]:
    table = [["Baseline", "Present value", "Above the plan", "Left elsewhere"]]
    for name in Baselines.model_fields:
        baseline, label = getattr(plan.baselines, name), name.replace("_", "-")
        if baseline is None:
            table.append([label, "none", "", ""])
        else:
            extra, left = baseline.objective - plan.cost.objective, len(baseline.left)
            figures = (money(baseline.objective, plan.currency), money(extra, plan.currency))
            table.append([label, *figures, f"{left} workload{'s' * (left > 1)}" if left else ""])
    yield from columns(table)
