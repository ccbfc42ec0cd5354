"""The bill of materials as CSV."""

import csv
import io

from planner.plan.document import BomRow, PlanDocument
from planner.text import spreadsheet_text


def bom_csv(plan: PlanDocument) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(BomRow.model_fields)
    for row in plan.bom:
        writer.writerow(_cell(value) for value in row.model_dump().values())
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return spreadsheet_text(value) if isinstance(value, str) else value
