"""A plan's files, as `planner solve --out` writes them, and the case that it came from."""

import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from planner.report.package import write_package
from planner.studies.planning import Planned
from planner.web.sealed import FILE_NAME

ARCHIVE = "plan.zip"
OFFERED = {
    "report.html": "Report",
    "plan.xlsx": "Workbook",
    "bom.csv": "Bill of materials",
    "rfq.md": "Request for quotation",
    "plan.json": "JSON",
    FILE_NAME: "Case",
    ARCHIVE: "All",
}


def file(name: str, case_text: str, planned: Planned) -> bytes | None:
    with TemporaryDirectory() as folder:
        files = {path.name: path.read_bytes() for path in write_package(planned.plan, Path(folder))}
    files[FILE_NAME] = case_text.encode()
    if planned.hedge:
        files["scenarios.json"] = f"{planned.hedge.model_dump_json(indent=2)}\n".encode()
    if name != ARCHIVE:
        return files.get(name)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for each, content in files.items():
            archive.writestr(each, content)
    return packed.getvalue()
