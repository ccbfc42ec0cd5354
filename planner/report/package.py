"""The files that `--out` writes."""

from pathlib import Path

from planner.files import write_atomically
from planner.plan.document import PlanDocument
from planner.report.bom_csv import bom_csv
from planner.report.html import report_html
from planner.report.rfq import rfq_markdown
from planner.report.workbook import workbook


def write_package(plan: PlanDocument, folder: Path) -> list[Path]:
    contents: dict[Path, str | bytes] = {
        folder / "plan.json": plan.model_dump_json(indent=2) + "\n",
        folder / "bom.csv": bom_csv(plan),
        folder / "report.html": report_html(plan),
        folder / "plan.xlsx": workbook(plan),
        folder / "rfq.md": rfq_markdown(plan),
    }
    write_atomically(contents)
    return list(contents)
