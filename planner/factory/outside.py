"""The ledger's lines for what is paid outside the sites: rentals, APIs, egress and pipeline services."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from planner.demand.hours import HOURS_PER_YEAR
from planner.demand.traffic import Demand
from planner.factory.design import Design
from planner.factory.equipment import EGRESS_BYTES_PER_OUTPUT_TOKEN
from planner.factory.line import Line, Price
from planner.factory.services import data_egress, services
from planner.schema.case import Case
from planner.serving import api as apis

_RATE_OF_TERM = {0: "on_demand_per_hour", 1: "one_year_per_hour", 3: "three_year_per_hour"}
_PRICE_OF_TOKENS = {
    "input": "input_per_mtok",
    "cache-write": "cache_write_per_mtok",
    "cached input": "cache_read_per_mtok",
    "output": "output_per_mtok",
    "long-context input": "long_input_per_mtok",
    "long-context output": "long_output_per_mtok",
}


def outside_lines(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    yield from _rentals(case, demand, design)
    yield from _tokens(case, demand, design)
    yield from _answers_sent_back(case, demand, design)
    for traffic in demand.traffic:
        for year in range(1, demand.years + 1):
            yield from services(case, traffic, year)
    yield from _input_sent_away(case, demand, design)


def _rentals(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    catalog, gpu_years = case.catalog, defaultdict[tuple[int, str], float](float)
    line = partial(Line, finance=case.spec.finance)
    for rental in design.rentals:
        offer, rate = catalog.cloud_gpus[rental.offer], _RATE_OF_TERM[rental.term_years]
        if rental.band is None:
            hours, terms = float(HOURS_PER_YEAR), f"{rental.term_years}-year term from year {rental.year}"
        else:
            hours, terms = demand.bands[rental.band].hours, f"on demand, {demand.bands[rental.band].name}"
        for year in range(rental.year, rental.year + max(rental.term_years, 1)):
            yield line(
                year=year,
                category="cloud-gpu",
                kind="rental",
                item=f"{rental.offer}, {offer.gpu_count} x {offer.gpu}, {terms}",
                product=rental.offer,
                quantity=rental.quantity * hours,
                unit="instance-hour",
                price=Price(getattr(offer, rate), "rental_price_change", rental.year - 1),
                rule=f"{rental.quantity} x {hours:,.0f} hours",
                priced_by=offer,
                price_field=rate,
                venue=rental.offer,
            )
            gpu_years[year, rental.offer] += rental.quantity * hours * offer.gpu_count / HOURS_PER_YEAR
    platform = catalog.parts["platform"]
    for (year, offer_id), quantity in gpu_years.items():
        yield line(
            year=year,
            category="software",
            item=platform.name,
            product="platform",
            quantity=quantity,
            unit=platform.unit,
            price=Price(platform.price),
            rule=f"The GPUs of {offer_id}, for the hours rented",
            priced_by=platform,
            venue=offer_id,
        )


def _tokens(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    for sent in design.assignments:
        if sent.api is None:
            continue
        traffic, api = demand.named(sent.workload), case.catalog.apis[sent.api]
        calls = float(traffic.calls[sent.year - 1] @ sent.shares)
        for charge in apis.charges(api, traffic):
            kind = charge.kind.removeprefix("batch ")
            yield Line(
                year=sent.year,
                category=api.placement,
                kind="api",
                item=f"{sent.api}, {charge.kind} tokens, for {sent.workload}",
                product=sent.api,
                quantity=calls * charge.tokens / 1e6,
                unit="million tokens",
                price=Price(charge.price_per_mtok, "api_price_change", sent.year - 1),
                finance=case.spec.finance,
                rule=f"{calls:,.0f} calls x {charge.tokens:,.0f} tokens",
                priced_by=api,
                price_field=_PRICE_OF_TOKENS.get(kind)
                or _PRICE_OF_TOKENS[kind.removeprefix("long-context ")],
                workload=sent.workload,
            )


def _answers_sent_back(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    sent_gb = defaultdict[tuple[int, str], float](float)
    for sent in design.assignments:
        traffic, pool = demand.named(sent.workload), design.pool_of(sent)
        if pool is not None and pool.site is None:
            tokens = float(traffic.calls[sent.year - 1] @ sent.shares) * traffic.outputs.mean
            sent_gb[sent.year, pool.product] += tokens * EGRESS_BYTES_PER_OUTPUT_TOKEN / 1e9
    for (year, offer_id), quantity in sent_gb.items():
        offer, default = case.catalog.cloud_gpus[offer_id], case.catalog.parts["egress"]
        yield Line(
            year=year,
            category="egress",
            item=f"Data out of {offer_id}",
            product="egress",
            quantity=quantity,
            unit="GB",
            price=Price(default.price if offer.egress_per_gb is None else offer.egress_per_gb),
            finance=case.spec.finance,
            rule=f"{EGRESS_BYTES_PER_OUTPUT_TOKEN} bytes for each output token",
            priced_by=default if offer.egress_per_gb is None else offer,
            venue=offer_id,
        )


def _input_sent_away(case: Case, demand: Demand, design: Design) -> Iterator[Line]:
    for sent in design.assignments:
        traffic, pool = demand.named(sent.workload), design.pool_of(sent)
        provider = pool.venue(case).provider if pool else case.catalog.apis[sent.api or ""].provider
        call_gb, part = data_egress(case, traffic, pool.site if pool else None, provider)
        calls = float(traffic.calls[sent.year - 1] @ sent.shares)
        yield Line(
            year=sent.year,
            category="egress",
            item=f"Input sent away from its data, for {sent.workload}",
            product="egress",
            quantity=calls * call_gb,
            unit="GB",
            price=Price(part.price),
            finance=case.spec.finance,
            rule=f"{calls:,.0f} calls x {call_gb * 1e9:,.0f} bytes",
            priced_by=part,
            workload=sent.workload,
        )
