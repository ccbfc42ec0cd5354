"""Derives every table of a plan from an audited design."""

from collections import Counter
from dataclasses import dataclass
from typing import get_args

from planner import __version__
from planner.factory.ledger import Line
from planner.factory.venue import Venue
from planner.plan.assumptions import assumptions
from planner.plan.chargeback import workload_rows
from planner.plan.document import (
    BandRow,
    Baselines,
    BomRow,
    Cost,
    PlanDocument,
    SiteRow,
    StoppedBy,
)
from planner.plan.reuse import reuse_rows
from planner.plan.service import Service
from planner.plan.service_rows import PlacementRow
from planner.plan.warnings import warnings
from planner.schema.finance import Category
from planner.verify.audit import Audit


@dataclass(frozen=True)
class Proof:
    """What only the search knows."""

    lower_bound: float
    stopped_by: StoppedBy
    baselines: Baselines
    warnings: tuple[str, ...] = ()


def compose(checked: Audit, proof: Proof) -> PlanDocument:
    service, ledger = Service(checked), checked.ledger
    placements = [service.placement(sent) for sent in checked.design.assignments]
    bound = round(min(proof.lower_bound, ledger.objective), 2)
    cost = Cost(
        objective=ledger.objective,
        lower_bound=bound,
        gap=1 - bound / ledger.objective if ledger.objective > 0 else 0,
        cash_total=round(sum(ledger.by_year), 2),
        by_year=tuple(ledger.by_year),
        by_category={
            category: round(sum(line.total for line in ledger.lines if line.category == category), 2)
            for category in get_args(Category)
        },
        residual_value=ledger.residual_value,
    )
    return PlanDocument(
        status="optimal" if proof.stopped_by == "gap" else "feasible",
        stopped_by=proof.stopped_by,
        name=checked.case.spec.name,
        decision=_decision(checked, placements),
        currency="USD",
        planner_version=__version__,
        case_digest=checked.case.digest,
        cost=cost,
        baselines=proof.baselines,
        placements=tuple(placements),
        pools=tuple(service.pool(pool) for pool in checked.design.pools),
        reuse=tuple(reuse_rows(checked, service)),
        sites=tuple(_sites(checked)),
        bom=tuple(map(_bom_row, ledger.lines)),
        workloads=tuple(workload_rows(checked, service)),
        bands=tuple(
            BandRow(
                band=band.name,
                hours_per_year=band.hours,
                working_day_hours=tuple(slot for slot in band.slots if slot < 24),
                rest_day_hours=tuple(slot - 24 for slot in band.slots if slot >= 24),
            )
            for band in checked.demand.bands
        ),
        assumptions=tuple(assumptions(checked)),
        warnings=(*proof.warnings, *warnings(checked, placements)),
        design=checked.design,
    )


def _bom_row(line: Line) -> BomRow:
    return BomRow(
        year=line.year,
        site=line.site,
        category=line.category,
        item=line.item,
        quantity=line.quantity,
        unit_price=line.unit_price,
        total=line.total,
        rule=line.rule,
        price_source=line.priced_by.source,
        price_date=line.priced_by.as_of or "not stated",
        price_basis=line.priced_by.basis,
        price_evidence=line.priced_by.evidence,
        product=line.product,
        unit=line.unit,
        capital=line.capital,
    )


def _sites(checked: Audit) -> list[SiteRow]:
    rows = []
    for at in checked.ledger.sites:
        classes = dict.fromkeys(lot.product for lot in at.lots if lot.kind == "server")
        venues = [Venue.of(checked.case, at.site, product) for product in classes]
        rows.append(
            SiteRow(
                site=at.site,
                year=at.year,
                peak_kw=round(at.max_w / 1000, 6),
                racks=len(at.racks),
                nodes=int(at.count("server")),
                host_cache_gb=sum(checked.hardware.host_cache_gb(venue, at.year, 0) for venue in venues),
                shared_cache_tb=checked.hardware.shared_cache(at.site, at.year)[0] / 1000,
                size=at.size,
            )
        )
    return rows


def _decision(checked: Audit, placements: list[PlacementRow]) -> str:
    servers = [each for each in checked.design.purchases if each.kind == "server"]
    sentences = ["Buy no servers." if checked.design.kept or checked.design.purchases else "Buy nothing."]
    if servers:
        first = min(each.year for each in servers)
        now, later = Counter[str](), sum(each.quantity for each in servers if each.year > first)
        for each in servers:
            now[each.product] += each.quantity * (each.year == first)
        order = " and ".join(f"{count} x {product}" for product, count in now.items() if count)
        sentences = [
            f"Buy {order} in year {first}"
            + (f", and {later} more server{'s' * (later > 1)} later." if later else ".")
        ]
    if checked.design.kept:
        sentences.append("Keep using servers already owned.")
    for verb, kinds in (("Rent", ("cloud-gpu",)), ("Call", ("cloud-api", "frontier"))):
        if products := list(dict.fromkeys(row.product for row in placements if row.placement in kinds)):
            more = f" and {len(products) - 3} more" if len(products) > 3 else ""
            sentences.append(f"{verb} {', '.join(products[:3])}{more}.")
    return " ".join(sentences)
