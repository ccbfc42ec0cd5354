"""`plan.xlsx`: the plan's prices as inputs, and formulas that lead from them to its totals."""

import io
import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from planner.plan.document import PlanDocument
from planner.plan.finance_rows import BomRow
from planner.report import labels
from planner.report.sheet import Cell, Entry, Sheet
from planner.text import counted

_NOT_SOLVED_AGAIN = (
    "Changing an input reprices this plan. It does not re-solve it: quantities and placements stay as they are, "
    "and another plan may then be cheaper. To find it, put the new prices in the case and run planner solve."
)
_BOM_COLUMNS = {
    "Year": 6, "Site": 12, "Category": 20, "Item": 58, "Quantity": 14, "Unit": 14, "Unit price": 14, "Total": 16,
    "Rule": 70, "Part number": 16, "Order by": 12, "Price basis": 13, "Price date": 12, "Price in year 1": 14,
    "Trend factor": 9, "Other factor": 16, "Asset value": 16, "Share left at the end": 11, "Residual value": 16,
}  # fmt: skip
_LETTER = {name: xl_col_to_name(at) for at, name in enumerate(_BOM_COLUMNS)}
_FIRST_LINE = 2
_WHEN_IT_RUNS = re.compile(r" from year \d+$|(?<=on demand), [^,]*$")

PriceKey = tuple[str, str, float | None]


def workbook(plan: PlanDocument) -> bytes:
    content, years = io.BytesIO(), len(plan.years)
    with Workbook(content, {"in_memory": True}) as book:
        # A fixed date makes the same plan give the same file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        summary = Sheet(book, "Summary", [44, 18, 18, 60])
        prices = _inputs(plan, Sheet(book, "Inputs", [64, 20, 18, 32, 14, 12, 70]))
        _bom(plan, Sheet(book, "BOM", list(_BOM_COLUMNS.values())), prices)
        others = _cash(plan, Sheet(book, "Cash", [44, 17, *[16] * years]))
        _workloads(plan, Sheet(book, "Workloads", [34, *[20] * 10]))
        _notes(plan, Sheet(book, "Assumptions", [22, 140]))
        _summary(plan, summary, others)
    return content.getvalue()


def _price_key(row: BomRow) -> PriceKey:
    """Lines that differ only in their year, hours or workload have one price."""
    item = row.item.removesuffix(f", for {row.workload}")
    return row.product, _WHEN_IT_RUNS.sub("", item) if row.kind == "rental" else item, row.base_price


def _inputs(plan: PlanDocument, sheet: Sheet) -> dict[PriceKey, str]:
    """Gives the cell of each price."""
    finance = plan.finance
    sheet.add("Inputs", look="title")
    sheet.add("Change the shaded cells. The plan is repriced, and is not re-solved.", look="note")
    sheet.add()
    sheet.head("Rate, a year", "Value", numbers=range(1, 2))
    for name, rate in (("discount_rate", finance.discount_rate), *finance.trends.items()):
        row = sheet.add(labels.RATES[name], Cell(rate, "percent input"))
        sheet.book.define_name(name, f"=Inputs!$B${row}")
    sheet.add()
    sheet.head(
        "Item",
        f"Price in year 1, {plan.currency}",
        "For each",
        "Product",
        "Basis",
        "Date",
        "Source",
        numbers=range(1, 2),
    )
    cells: dict[PriceKey, str] = {}
    for line in plan.bom:
        if line.base_price is not None and (key := _price_key(line)) not in cells:
            is_rate = bool(line.share_of or line.share_base)
            price = Cell(line.base_price, "percent input" if is_rate else "price input")
            unit = "of hardware" if is_rate else line.unit
            row = sheet.add(
                key[1], price, unit, line.product, line.price_basis, line.price_date, line.price_source
            )
            cells[key] = f"Inputs!$B${row}"
    sheet.raw.print_area(0, 0, sheet.rows, 5)
    return cells


def _bom(plan: PlanDocument, sheet: Sheet, prices: dict[PriceKey, str]) -> None:
    sheet.head(*_BOM_COLUMNS)
    for row, line in enumerate(plan.bom, _FIRST_LINE):
        cells: dict[str, Entry] = {
            "Year": line.year,
            "Site": line.site,
            "Category": labels.CATEGORIES[line.category],
            "Item": line.item,
            "Quantity": Cell(line.quantity, "whole" if line.quantity % 1 == 0 else "money"),
            "Unit": line.unit,
            "Total": Cell(labels.NO_PRICE.get(line.kind), "right note"),
            "Rule": line.rule,
            "Part number": line.part_number,
            "Order by": line.order_date,
            "Price basis": line.price_basis,
            "Price date": line.price_date,
        }
        if line.base_price is not None:
            cells |= _priced(plan, line, row, Cell(line.base_price, "price", prices[_price_key(line)]))
        sheet.add(*map(cells.get, _BOM_COLUMNS))
    sheet.raw.freeze_panes(1, 4)
    sheet.raw.repeat_rows(0)
    sheet.raw.print_area(0, 0, len(plan.bom), list(_BOM_COLUMNS).index("Total"))
    sheet.raw.autofilter(0, 0, len(plan.bom), len(_BOM_COLUMNS) - 1)


def _priced(plan: PlanDocument, line: BomRow, row: int, base: Cell) -> dict[str, Entry]:
    at = {name: f"{letter}{row}" for name, letter in _LETTER.items()}
    trend = (1 + plan.finance.trends[line.trend]) ** line.trend_years if line.trend else 1.0
    trended = f"{at['Price in year 1']}*{at['Trend factor']}"
    trending = f"(1+{line.trend})^{line.trend_years}" if line.trend else None
    cells: dict[str, Entry] = {
        "Price in year 1": base,
        "Trend factor": Cell(trend, "factor", trending),
        "Other factor": Cell(line.price_factor, "factor", _covered(plan, line)),
        "Unit price": Cell(line.unit_price, "price", f"{trended}*{at['Other factor']}"),
        "Total": Cell(line.total, "money", f"ROUND({at['Quantity']}*{at['Unit price']},2)"),
    }
    if line.capital:
        asset = round(line.quantity * (line.base_price or 0) * trend, 2)
        left = f"{at['Asset value']}*{at['Share left at the end']}"
        cells["Asset value"] = Cell(asset, "money", f"ROUND({at['Quantity']}*{trended},2)")
        cells["Share left at the end"] = Cell(line.residual_share, "percent")
        cells["Residual value"] = Cell(asset * line.residual_share, "money", left)
    return cells


def _covered(plan: PlanDocument, line: BomRow) -> str | None:
    """The price of the hardware on which support or spares are paid. Runs of rows keep the formula short."""
    runs: list[list[int]] = []
    for place in sorted(line.share_of):
        if runs and not any(between.capital for between in plan.bom[runs[-1][1] + 1 : place]):
            runs[-1][1] = place
        else:
            runs.append([place, place])
    column = _LETTER["Asset value"]
    sums = [f"SUM({column}{first + _FIRST_LINE}:{column}{last + _FIRST_LINE})" for first, last in runs]
    return "+".join([*sums, *([repr(line.share_base)] if line.share_base else [])]) if runs else None


def _cash(plan: PlanDocument, sheet: Sheet) -> dict[str, str]:
    """Gives the cell of each baseline's present value. The plan's totals get names."""
    cost, years, life = plan.cost, labels.years(plan), plan.finance.hardware_life_years
    bom = {name: f"BOM!${c}${_FIRST_LINE}:${c}${len(plan.bom) + _FIRST_LINE}" for name, c in _LETTER.items()}
    columns, factors = [xl_col_to_name(year + 1) for year in years], plan.finance.discount_factors

    def across(row: int) -> str:
        return f"{columns[0]}{row}:{columns[-1]}{row}"

    def yearly(
        label: str, values: list[float], formula: Callable[[str, int], str] | None, look: str = ""
    ) -> int:
        cells = (
            Cell(v, "money", formula and formula(c, y))
            for v, c, y in zip(values, columns, years, strict=True)
        )
        whole = Cell(sum(values), "money", f"SUM({across(sheet.rows + 1)})")
        return sheet.add(label, whole, *cells, look=look)

    def single(name: str, label: str, value: float, formula: str, look: str = "") -> None:
        sheet.book.define_name(name, f"=Cash!$B${sheet.add(label, Cell(value, 'money', formula), look=look)}")

    sheet.head(
        f"Cash, {plan.currency}", "All years", *labels.year_names(plan), numbers=range(1, len(years) + 2)
    )
    spent: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(years))
    for line in plan.bom:
        spent[line.category][line.year - 1] += line.total or 0
    for key, name in labels.CATEGORIES.items():
        if key in spent:
            match = f"{bom['Total']},{bom['Category']},$A{sheet.rows + 1},{bom['Year']}"
            yearly(name, spent[key], f"SUMIFS({match},{{1}})".format)
    last = sheet.rows
    cash = yearly("Cash", list(cost.by_year), lambda c, _: f"SUM({c}1:{c}{last})", "total")
    sheet.book.define_name("cash_total", f"=Cash!$B${cash}")
    sheet.add()
    discount = sheet.add(
        "Discount factor, at the start of the year",
        None,
        *(Cell(factors[year - 1], "factor", f"1/(1+discount_rate)^{year - 1}") for year in years),
    )
    discounted = [each * factor for each, factor in zip(cost.by_year, factors, strict=False)]
    present = yearly("Present value of cash", discounted, lambda c, _: f"{c}{cash}*{c}{discount}")
    to_the_end = f"/(1+discount_rate)^{len(years)}"
    single(
        "residual_value",
        "Residual value at the end",
        cost.residual_value,
        f"ROUND(SUM({bom['Residual value']}),2)",
    )
    net = f"ROUND(B{present}-residual_value{to_the_end},2)"
    single("objective", "Present value, less residual value", cost.objective, net, "total")

    sheet.add()
    sheet.head(f"Accounts, over a life of {counted(life, 'year')}", *[""] * (len(years) + 1))
    bought, asset, book_row = bom["Year"], bom["Asset value"], sheet.rows + 2

    def depreciation(column: str, year: int) -> str:
        before = f"{columns[year - 2]}{book_row}+" if year > 1 else ""
        return f"{before}SUMIFS({asset},{bought},{year})-{column}{book_row}"

    def book_value(year: int) -> str:
        in_use = f"({bought}<={year})*({bought}>{year - life})"
        return f"ROUND(SUMPRODUCT({in_use}*(1-({year + 1}-{bought})/{life}),{asset}),2)"

    yearly("Depreciation, which is not cash", [row.depreciation for row in plan.years], depreciation)
    sheet.add(
        "Book value at the end of the year",
        None,
        *(Cell(r.book_value, "money", book_value(r.year)) for r in plan.years),
    )

    cells = {}
    for key, other in labels.baselines(plan).items():
        sheet.add()
        sheet.head(labels.BASELINES[key], *[""] * (len(years) + 1))
        paid = yearly("Cash, at the prices as solved", list(other.by_year), None)
        left = sheet.add("Residual value at the end", Cell(other.residual_value, "money"))
        net = f"ROUND(SUMPRODUCT({across(paid)},{across(discount)})-B{left}{to_the_end},2)"
        row = sheet.add(
            "Present value, less residual value", Cell(other.objective, "money", net), look="total"
        )
        cells[key] = f"Cash!B{row}"
    sheet.raw.freeze_panes(1, 1)
    return cells


def _summary(plan: PlanDocument, sheet: Sheet, others: dict[str, str]) -> None:
    cost, units = plan.cost, plan.unit_costs
    sheet.add(labels.title(plan), look="title")
    sheet.add(plan.decision, look="bold")
    sheet.add(
        f"Grade: {plan.grade}. Amounts are in {plan.currency}, over {counted(len(plan.years), 'year')}."
    )
    sheet.add()
    sheet.head("This plan", "At the inputs", "As solved", numbers=range(1, 3))
    for label, name, value in (
        ("Present value, less residual value", "objective", cost.objective),
        ("Cash", "cash_total", cost.cash_total),
        ("Residual value at the end", "residual_value", cost.residual_value),
    ):
        sheet.add(label, Cell(value, "money bold", name), Cell(value, "money"))
    each = Cell(units.per_request, "price", f"cash_total/{units.requests!r}")
    sheet.add("Cash for each request", each, Cell(units.per_request, "price"))
    if others:
        sheet.add()
        sheet.head("Alternative", "Present value", "Above this plan", numbers=range(1, 3))
        for key, other in labels.baselines(plan).items():
            above = Cell(round(other.objective - cost.objective, 2), "money", f"B{sheet.rows + 1}-objective")
            sheet.add(
                labels.BASELINES[key],
                Cell(other.objective, "money", others[key]),
                above,
                Cell(labels.left_behind(other), "note"),
            )
        sheet.add("The alternatives follow the discount rate, but keep the prices as solved.", look="note")
    sheet.add()
    sheet.raw.merge_range(
        sheet.rows,
        0,
        sheet.rows + 2,
        3,
        _NOT_SOLVED_AGAIN,
        sheet.book.add_format({"text_wrap": True, "valign": "top"}),
    )


def _workloads(plan: PlanDocument, sheet: Sheet) -> None:
    sheet.add("Chargeback, as solved. It does not follow the inputs.", look="note")
    sheet.head(
        "Workload", *labels.CHARGES, "Cash", "Requests", *labels.UNIT_COSTS.values(), numbers=range(1, 11)
    )
    for row in plan.workloads:
        charges = (Cell(amount, "money") for _, amount in row.chargeback)
        units = (Cell(getattr(row, name), "price") for name in labels.UNIT_COSTS)
        sheet.add(row.workload, *charges, Cell(row.cost, "money bold"), Cell(row.requests, "whole"), *units)
    sheet.raw.freeze_panes(2, 1)


def _notes(plan: PlanDocument, sheet: Sheet) -> None:
    sheet.head("Kind", "Statement")
    for kind, text in (
        *labels.provenance(plan).items(),
        *(
            ("Before ordering", f"{labels.blocker_subject(plan, each)}: {each.action}")
            for each in plan.blockers
        ),
        *(("Warning", each) for each in plan.warnings),
        *(("Assumption", each) for each in plan.assumptions),
    ):
        sheet.add(kind, Cell(text, "wrap"))
