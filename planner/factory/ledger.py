"""Prices a design, line by line, to the cent."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from planner.demand.hours import HOURS_PER_YEAR
from planner.demand.traffic import Demand
from planner.factory import equipment as gear
from planner.factory.design import Design
from planner.factory.inventory import SiteYear, inventory
from planner.factory.services import data_egress, services
from planner.factory.venue import term_rates_per_hour
from planner.schema.base import Sourced
from planner.schema.case import Case
from planner.schema.finance import Category
from planner.serving import api as apis


@dataclass(frozen=True)
class Line:
    year: int
    site: str | None
    category: Category
    item: str
    product: str
    """The catalog id of what is priced."""
    quantity: float
    unit: str
    unit_price: float
    rule: str
    priced_by: Sourced
    capital: bool = False
    workload: str | None = None
    """Where one workload alone causes the cost."""
    venue: str | None = None
    """Where one server class or offer alone does."""

    @property
    def total(self) -> float:
        return round(self.quantity * self.unit_price, 2)


@dataclass(frozen=True)
class Ledger:
    sites: list[SiteYear]
    lines: list[Line]
    """Without the categories that the case leaves out."""
    by_year: list[float]
    residual_value: float
    """The unused life of hardware at the end, straight-line and undiscounted."""
    objective: float

    @classmethod
    def of(cls, case: Case, demand: Demand, design: Design) -> "Ledger":
        finance, years = case.spec.finance, case.spec.years
        sites = inventory(case, design)
        lines = [line for each in sites for line in (*_purchases(case, each), *_running(case, design, each))]
        lines += [
            *_staff(case, design, sites),
            *_rentals(case, demand, design),
            *_by_call(case, demand, design),
        ]
        lines += _beside_the_model(case, demand, design)
        lines = [line for line in lines if line.quantity > 0 and line.category not in finance.leave_out]
        lines.sort(key=lambda line: (line.year, not line.capital))
        by_year = [round(sum(line.total for line in lines if line.year == y), 2) for y in range(1, years + 1)]
        life = finance.hardware_life_years
        residual = round(
            sum(ln.total * max(ln.year - 1 + life - years, 0) / life for ln in lines if ln.capital), 2
        )
        # A year's cash counts at its start, and what is left counts at the end of the last.
        growth = 1 + finance.discount_rate
        objective = sum(cash / growth**index for index, cash in enumerate(by_year)) - residual / growth**years
        return cls(sites, lines, by_year, residual, round(objective, 2))


def _trend(change: float, year: int) -> float:
    return float((1 + change) ** (year - 1))


def _purchases(case: Case, at: SiteYear) -> Iterator[Line]:
    trend = _trend(case.spec.finance.hardware_price_change, at.year)
    for lot in at.lots:
        for part in lot.unit.components if lot.year == at.year and not lot.already_owned else ():
            yield Line(
                at.year,
                at.site,
                lot.unit.category,
                part.entry.name or part.id,
                part.id,
                lot.quantity * part.count,
                getattr(part.entry, "unit", "each"),
                part.entry.price * trend,
                lot.rule,
                part.entry,
                capital=True,
                venue=lot.product if lot.kind in ("server", "memory-kit") else None,
            )


def _running(case: Case, design: Design, at: SiteYear) -> Iterator[Line]:
    catalog, finance = case.catalog, case.spec.finance
    tariff, where = gear.Tariff.of(catalog, case.spec.sites[at.site]), (at.year, at.site)
    rule = f"{at.max_w / 1000:.2f} kW of maximum draw for 12 months"
    space = tariff.colocation
    yield Line(
        *where,
        "facility",
        space.name,
        "colocation",
        at.max_w * 12 / 1000,
        space.unit,
        space.price,
        rule,
        space,
    )

    mean_w = sum(lot.unit.resting_w * lot.quantity for lot in at.lots)
    for pool in design.pools:
        if (pool.year, pool.site) == where:
            gpus = pool.venue(case).gpus_taken(pool.layout.gpus) * pool.replicas[0]
            mean_w += gpus * gear.serving_w_per_gpu(catalog.servers[pool.product])
    power, kwh = tariff.electricity, mean_w / 1000 * HOURS_PER_YEAR * tariff.pue
    price = power.price * _trend(finance.electricity_price_change, at.year)
    rule = f"{mean_w / 1000:.2f} kW of mean draw x PUE {tariff.pue:g} x 8,760 hours"
    yield Line(*where, "energy", power.name, "electricity", kwh, power.unit, price, rule, power)

    licensed = sum(
        catalog.servers[lot.product].gpu_count * lot.quantity for lot in at.lots if lot.kind == "server"
    )
    platform = catalog.parts["platform"]
    yield Line(
        *where,
        "software",
        platform.name,
        "platform",
        licensed,
        platform.unit,
        platform.price,
        "Every GPU in service",
        platform,
    )

    warranty = catalog.rules["warranty-years"].value
    for rate_id, item, least_age, rule in (
        ("spares-rate", "Spare parts", 0, "of the price of hardware in service"),
        (
            "support-rate",
            "Hardware support",
            warranty,
            f"of the price of hardware past its {warranty:g} years of warranty",
        ),
    ):
        rate = catalog.rules[rate_id]
        covered = sum(
            lot.unit.price * lot.quantity * _trend(finance.hardware_price_change, max(lot.year, 1))
            for lot in at.lots
            if lot.unit.supported and at.year - lot.year >= least_age
        )
        if covered:
            yield Line(
                *where,
                "support",
                item,
                rate_id,
                1,
                "year",
                covered * rate.value,
                f"{rate.value:.0%} {rule}, {covered:,.0f}",
                rate,
            )


def _staff(case: Case, design: Design, sites: list[SiteYear]) -> Iterator[Line]:
    rules, operator = case.catalog.rules, case.catalog.parts["operator"]
    base, per_cluster, per_node = (
        rules[r].value for r in ("base-staff-fte", "cluster-staff-fte", "staff-fte-per-node")
    )
    for year in range(1, case.spec.years + 1):
        nodes = sum(at.standard_nodes for at in sites if at.year == year)
        clusters = sum(at.size == "cluster" for at in sites if at.year == year)
        hosting = any(at.size != "empty" for at in sites if at.year == year) or any(
            p.year == year for p in design.pools
        )
        rule = (
            f"{base:g} to self-host + {per_cluster:g} x {clusters} clusters + {per_node:g} x {nodes} servers"
        )
        fte = round(base * hosting + per_cluster * clusters + per_node * nodes, 9)
        wage = operator.price * _trend(case.spec.finance.wage_change, year)
        yield Line(year, None, "staff", operator.name, "operator", fte, operator.unit, wage, rule, operator)


def _rentals(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    catalog, gpu_years = case.catalog, defaultdict[tuple[int, str], float](float)
    for rental in design.rentals:
        offer = catalog.cloud_gpus[rental.offer]
        if rental.band is None:
            price, hours = (
                term_rates_per_hour(catalog, rental.offer)[rental.term_years],
                float(HOURS_PER_YEAR),
            )
            terms = f"{rental.term_years}-year term from year {rental.year}"
        else:
            price, hours = offer.on_demand_per_hour or 0, demand.bands[rental.band].hours
            terms = f"on demand, {demand.bands[rental.band].name}"
        price *= _trend(case.spec.finance.rental_price_change, rental.year)
        item = f"{rental.offer}, {offer.gpu_count} x {offer.gpu}, {terms}"
        for year in range(rental.year, rental.year + max(rental.term_years, 1)):
            rule, quantity = f"{rental.quantity} x {hours:,.0f} hours", rental.quantity * hours
            yield Line(
                year,
                None,
                "cloud-gpu",
                item,
                rental.offer,
                quantity,
                "instance-hour",
                price,
                rule,
                offer,
                venue=rental.offer,
            )
            gpu_years[year, rental.offer] += quantity * offer.gpu_count / HOURS_PER_YEAR
    platform = catalog.parts["platform"]
    for (year, offer_id), quantity in gpu_years.items():
        rule = f"The GPUs of {offer_id}, for the hours rented"
        yield Line(
            year,
            None,
            "software",
            platform.name,
            "platform",
            quantity,
            platform.unit,
            platform.price,
            rule,
            platform,
            venue=offer_id,
        )


def _by_call(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    catalog, sent_gb = case.catalog, defaultdict[tuple[int, str], float](float)
    for sent in design.assignments:
        traffic, pool = demand.named(sent.workload), design.pool_of(sent)
        calls = float(traffic.calls[sent.year - 1] @ sent.shares)
        if sent.api is not None:
            api = catalog.apis[sent.api]
            for charge in apis.charges(api, traffic):
                yield Line(
                    sent.year,
                    None,
                    api.placement,
                    f"{sent.api}, {charge.kind} tokens, for {sent.workload}",
                    sent.api,
                    calls * charge.tokens / 1e6,
                    "million tokens",
                    charge.price_per_mtok * _trend(case.spec.finance.api_price_change, sent.year),
                    f"{calls:,.0f} calls x {charge.tokens:,.0f} tokens",
                    api,
                    workload=sent.workload,
                )
        elif pool is not None and pool.site is None:
            sent_gb[sent.year, pool.product] += (
                calls * traffic.outputs.mean * gear.EGRESS_BYTES_PER_OUTPUT_TOKEN / 1e9
            )
    for (year, offer_id), quantity in sent_gb.items():
        offer, default = catalog.cloud_gpus[offer_id], catalog.parts["egress"]
        price, source = (
            (default.price, default) if offer.egress_per_gb is None else (offer.egress_per_gb, offer)
        )
        rule = f"{gear.EGRESS_BYTES_PER_OUTPUT_TOKEN} bytes for each output token"
        yield Line(
            year,
            None,
            "egress",
            f"Data out of {offer_id}",
            "egress",
            quantity,
            "GB",
            price,
            rule,
            source,
            venue=offer_id,
        )


def _beside_the_model(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    for traffic in demand.traffic:
        for year in range(1, demand.years + 1):
            yield from (
                Line(year, None, **vars(each), workload=traffic.name)
                for each in services(case, traffic, year)
            )
    for sent in design.assignments:
        traffic, pool = demand.named(sent.workload), design.pool_of(sent)
        provider = pool.venue(case).provider if pool else case.catalog.apis[sent.api or ""].provider
        call_gb, part = data_egress(case, traffic, pool.site if pool else None, provider)
        calls = float(traffic.calls[sent.year - 1] @ sent.shares)
        item, rule = (
            f"Input sent away from its data, for {sent.workload}",
            f"{calls:,.0f} calls x {call_gb * 1e9:,.0f} bytes",
        )
        yield Line(
            sent.year,
            None,
            "egress",
            item,
            "egress",
            calls * call_gb,
            "GB",
            part.price,
            rule,
            part,
            workload=sent.workload,
        )
