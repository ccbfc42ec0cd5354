"""Costs that follow the calls, and the objective."""

import pyomo.core as pyo

from planner.factory.equipment import EGRESS_BYTES_PER_OUTPUT_TOKEN
from planner.factory.services import data_egress, services
from planner.formulation.program import Program, Rows, total


def add_variables(program: Program) -> None:
    catalog, change = program.case.catalog, program.case.spec.finance.wage_change
    for year in program.years:
        program.wages[year] = catalog.parts["operator"].price * (1 + change) ** year
        program.hosting[year] = program.variable("hosting", "binary")
        base_fte = catalog.rules["base-staff-fte"].value
        program.pay("staff", year, program.wages[year] * base_fte, program.hosting[year])


def self_hosting_needs_staff(program: Program) -> Rows:
    """sum over a workload's ways on GPUs of share <= hosting"""
    for workload, ways in program.ways_of_workload.items():
        hosted = [way for way in ways if way.venue is not None]
        for year in program.years if hosted else ():
            for band, *_ in program.windows(workload):
                yield total(program.share[way, year, band] for way in hosted) <= program.hosting[year]


def add_objective(program: Program) -> None:
    """sum over years of cash / (1 + rate)^year - unused life of hardware / (1 + rate)^years"""
    _pay_by_call(program)
    for traffic in program.traffic:
        for year in program.years:
            for each in services(program.case, traffic, year + 1):
                program.pay(each.category, year, each.unit_price, each.quantity)
    cost = total(program.costs)
    if nudge := program.selection.price_per_deployment:
        cost += nudge * (total(program.used.values()) / len(program.years) + total(program.deployments))
    if program.selection.soft_sites:
        sites = program.case.spec.sites
        cost = total(
            100 * over / max(getattr(sites[site], limit), 1) for (site, limit), over in program.excess.items()
        )
    program.model.cost = pyo.Objective(expr=cost)


def _pay_by_call(program: Program) -> None:
    catalog, change = program.case.catalog, program.case.spec.finance.api_price_change
    for (way, year, band), share in program.share.items():
        traffic = program.traffic[way.workload]
        calls = float(traffic.requests[year, band]) * traffic.calls_per_request
        venue = None if way.venue is None else program.venues[way.venue]
        provider = venue.provider if venue else catalog.apis[way.api.api if way.api else ""].provider
        away_gb, egress = data_egress(program.case, traffic, venue.site if venue else None, provider)
        if away_gb:
            program.pay("egress", year, calls * away_gb * egress.price, share)
        if way.api is not None:
            bill = calls * way.api.price_per_call * (1 + change) ** year
            program.pay(catalog.apis[way.api.api].placement, year, bill, share)
        elif venue and not venue.owned:
            per_gb = catalog.cloud_gpus[venue.product].egress_per_gb
            sent_gb = calls * traffic.outputs.mean * EGRESS_BYTES_PER_OUTPUT_TOKEN / 1e9
            program.pay(
                "egress", year, sent_gb * (catalog.parts["egress"].price if per_gb is None else per_gb), share
            )
