"""Costs that follow the calls, and the objective."""

import pyomo.core as pyo

from planner.factory.equipment import EGRESS_BYTES_PER_OUTPUT_TOKEN
from planner.formulation.program import Program, Rows, total


def add_variables(program: Program) -> None:
    catalog, change = program.case.catalog, program.case.spec.finance.wage_change
    for year in program.years:
        program.wages.append(catalog.parts["operator"].price * (1 + change) ** year)
        program.hosting.append(program.variable("hosting", "binary"))
        base_fte = catalog.rules["base-staff-fte"].value
        program.pay("staff", year, program.wages[year] * base_fte * program.hosting[year])


def self_hosting_needs_staff(program: Program) -> Rows:
    """sum over a workload's ways on GPUs of share <= hosting"""
    for workload, ways in program.ways_of_workload.items():
        hosted = [way for way in ways if way.venue is not None]
        for year in program.years:
            for band, *_ in program.windows(workload):
                yield total(program.share[way, year, band] for way in hosted) <= program.hosting[year]


def add_objective(program: Program) -> None:
    """sum over years of cash / (1 + rate)^year - unused life of hardware / (1 + rate)^years"""
    _pay_by_call(program)
    factor = 1 / (1 + program.case.spec.finance.discount_rate)
    cost = total(factor**year * total(cash) for year, cash in enumerate(program.cash))
    cost -= factor ** len(program.years) * total(program.residual)
    if nudge := program.selection.price_per_deployment:
        starts = program.model.component("start") or {}
        cost += nudge * (total(program.used.values()) / len(program.years) + total(starts.values()))
    if program.selection.soft_sites:
        sites = program.case.spec.sites
        cost = total(100 * over / max(getattr(sites[site], limit), 1) for (site, limit), over in program.excess.items())
    program.model.cost = pyo.Objective(expr=cost)


def _pay_by_call(program: Program) -> None:
    catalog, change = program.case.catalog, program.case.spec.finance.api_price_change
    for (way, year, band), share in program.share.items():
        traffic = program.traffic[way.workload]
        calls = float(traffic.requests[year, band]) * traffic.calls_per_request
        if way.api is not None:
            bill = calls * way.api.price_per_call * (1 + change) ** year
            program.pay(catalog.apis[way.api.api].placement, year, bill * share)
        elif not (venue := program.venues[way.venue or 0]).owned:
            per_gb = catalog.cloud_gpus[venue.product].egress_per_gb
            sent_gb = calls * traffic.outputs.mean * EGRESS_BYTES_PER_OUTPUT_TOKEN / 1e9
            program.pay("egress", year, sent_gb * (catalog.parts["egress"].price if per_gb is None else per_gb) * share)
