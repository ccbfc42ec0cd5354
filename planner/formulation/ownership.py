"""Equipment that is bought, draws power, is supported, and wears out."""

from planner.factory.equipment import Equipment, Tariff
from planner.formulation.program import Expression, Program, total


def buy(program: Program, site: str, kind: str, product: str, unit: Equipment, whole: bool = True) -> list[Expression]:
    """Add a purchase variable for each year, with its costs. Returns the units in service, by year."""
    finance = program.case.spec.finance
    life, horizon = finance.hardware_life_years, len(program.years)
    purchases = [program.variable("bought", "integer") if whole else program.variable("fitted") for _ in program.years]
    for year, count in enumerate(purchases):
        program.bought[site, kind, product, year] = count
        price = unit.price * (1 + finance.hardware_price_change) ** year
        program.pay(unit.category, year, price * count)
        if year + life > horizon and unit.category not in finance.leave_out:
            program.residual.append(price * (year + life - horizon) / life * count)
        for later in range(year, min(year + life, horizon)) if unit.supported else ():
            support(program, later, later - year, price, count)
    return [total(purchases[max(0, year - life + 1) : year + 1]) for year in program.years]


def support(program: Program, year: int, age: int, price: float, count: Expression) -> None:
    rules = program.case.catalog.rules
    rate = rules["spares-rate"].value + rules["support-rate"].value * (age >= rules["warranty-years"].value)
    program.pay("support", year, rate * price * count)


def install(program: Program, site: str, year: int, unit: Equipment, count: Expression, racked: bool = True) -> None:
    """Space is paid on maximum draw, and energy on mean draw."""
    if unit.max_w or unit.rack_units:
        tariff = Tariff.of(program.case.catalog, program.case.spec.sites[site])
        program.max_w[site, year].append(unit.max_w * count)
        if racked:
            program.racked[site, year].append((unit.max_w, unit.rack_units, count))
        program.pay("facility", year, tariff.colocation.price * 12 * unit.max_w / 1000 * count)
        consume(program, site, year, unit.resting_w, count)


def consume(program: Program, site: str, year: int, watts: float, count: Expression) -> None:
    spec = program.case.spec
    tariff = Tariff.of(program.case.catalog, spec.sites[site])
    per_kwh = tariff.electricity.price * (1 + spec.finance.electricity_price_change) ** year
    program.pay("energy", year, watts / 1000 * 8760 * tariff.pue * per_kwh * count)
