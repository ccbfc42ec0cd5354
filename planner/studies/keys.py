"""Writes the `PATH=VALUE` settings with which studies change a case."""

import json
from collections.abc import Collection, Iterable, Iterator

from planner.factory.design import Design
from planner.schema.case import Case
from planner.schema.tree import path


def as_value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def as_list(names: Iterable[str]) -> str:
    return as_value(list(dict.fromkeys(names)))


def percent(share: float) -> str:
    return f"{round(share * 100, 8) + 0.0:.10g}%"


def only_placements(name: str, placements: Collection[str]) -> list[str]:
    """`allow.placements` holds for every workload, so one workload gets a privacy class of its own."""
    own = f"only {' or '.join(placements)}"
    return [f"policy.{own}={as_list(placements)}", f"{path('workloads', name)}.privacy={own}"]


def only_models(case: Case, name: str, models: Collection[str]) -> list[str]:
    """The user's measurements stay with the models that they were made on."""
    card, where = case.spec.workloads[name], path("workloads", name)
    settings = [f"{where}.models={as_list(models)}"]
    if card.measured:
        default = next((each for each in card.models or () if each in case.catalog.models), None)
        tests = [test.model_dump() | {"model": test.model or default} for test in card.measured]
        kept = [test for test in tests if test["model"] in models]
        settings.append(f"{where}.measured={as_value(kept) if kept else 'null'}")
    return settings


def scaled_demand(case: Case, factor: float) -> Iterator[str]:
    for name, card in case.spec.workloads.items():
        key, now = "scale", case.traces[name][1] if name in case.traces else None
        if now is None:
            rates = ("requests_per_day", "users", "concurrent_users", "requests_per_second")
            key, now = next((each, value) for each in rates if (value := getattr(card.demand, each)))
        yield f"{path('workloads', name)}.demand.{key}={now * factor:.9e}"


FirstOrder = tuple[tuple[str, str, str, int], ...]
"""Site, kind, product and quantity of what is bought in year 1."""


def first_order(design: Design) -> FirstOrder:
    return tuple(sorted((p.site, p.kind, p.product, p.quantity) for p in design.purchases if p.year == 1))


def order_in_words(order: FirstOrder) -> str:
    several_sites = len({site for site, *_ in order}) > 1
    words = (
        f"{count} x {'memory kit for ' * (kind == 'memory-kit')}{product}{f' at {site}' * several_sites}"
        for site, kind, product, count in sorted(order, key=lambda line: line[1] != "server")
    )
    return ", ".join(words) or "nothing"


def holding(case: Case, order: FirstOrder) -> list[str]:
    """Fixes what is bought in year 1. A case with a fleet of its own has fixed that already."""
    if case.spec.fleet is not None:
        return []
    kit_gb, orders = case.catalog.rules["memory-kit-gb"].value, []
    for site, kind, product, count in order:
        line: dict[str, object] = {"shared_cache" if kind == "shared-cache" else "server": product}
        memory = {"count": 0, "extra_memory_gb": count * kit_gb}
        orders.append({"site": site} | line | (memory if kind == "memory-kit" else {"count": count}))
    return [f"fleet={as_value({'orders': orders, 'through_year': 1})}"]
