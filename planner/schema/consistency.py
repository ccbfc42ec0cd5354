"""Checks that need more than one part of a case, or its catalog."""

from collections.abc import Iterator
from pathlib import Path

from planner.schema.case import DEFAULT_POLICY, CaseSpec
from planner.schema.catalog import Catalog
from planner.schema.document import Key
from planner.schema.workload import Workload
from planner.text import did_you_mean

Fault = tuple[Key, str, str]
"""Where, why, and the fix."""

_DEAR_ELECTRICITY_PER_KWH = 1.0


def faults(spec: CaseSpec, catalog: Catalog, folder: Path) -> Iterator[Fault]:
    yield from _owned_faults(spec, catalog)
    for name, workload in spec.workloads.items():
        yield from _measured_faults(("workloads", name, "measured"), workload, catalog)
    for name in _unused_classes(spec):
        # A misspelt class would leave the real one as loose as it was.
        if hint := did_you_mean(name, DEFAULT_POLICY):
            yield ("policy", name), "is a new privacy class that no workload uses.", hint
    if spec.calibration is not None and not _is_file(folder / spec.calibration):
        yield ("calibration",), "names no file.", f"Paths are relative to the folder of the case, {folder}."


def warnings(spec: CaseSpec, catalog: Catalog) -> Iterator[str]:
    for name in _unused_classes(spec):
        yield f'No workload has the privacy class "{name}".'
    for name, site in spec.sites.items():
        if (price := site.electricity_per_kwh or 0) > _DEAR_ELECTRICITY_PER_KWH:
            yield f'Site "{name}" pays ${price:g} a kWh. If that is in cents, write {price / 100:g}.'
    for name in spec.workloads:
        if not spec.placements_for(name):
            yield f'Workload "{name}" may run nowhere: see its privacy class and allow.placements.'


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _unused_classes(spec: CaseSpec) -> list[str]:
    used = {workload.privacy for workload in spec.workloads.values()}
    return [name for name in spec.policy if name not in used and name not in DEFAULT_POLICY]


def _owned_faults(spec: CaseSpec, catalog: Catalog) -> Iterator[Fault]:
    life = spec.finance.hardware_life_years
    for name, site in spec.sites.items():
        for index, owned in enumerate(site.owned):
            key = ("sites", name, "owned", index)
            server = catalog.servers.get(owned.server)
            if server and server.cooling == "liquid" and site.cooling == "air":
                fix = "Give the site cooling: liquid, or name an air-cooled class."
                yield (*key, "server"), "is liquid-cooled, and the site has air cooling.", fix
            if owned.age_years >= life:
                fix = "Raise finance.hardware_life_years, or remove these servers."
                yield (*key, "age_years"), f"leaves nothing of a life of {life} years.", fix


def _measured_faults(key: Key, workload: Workload, catalog: Catalog) -> Iterator[Fault]:
    open_models = [each for each in workload.models or () if each in catalog.models]
    seen = set()
    for index, test in enumerate(workload.measured):
        model = test.model or (open_models[0] if len(open_models) == 1 else None)
        if model is None:
            fix = "Add model: to it, or leave one open model in the workload's models."
            yield (*key, index), "does not say which model was tested.", fix
        elif model not in catalog.models:
            yield (*key, index, "model"), "cannot run on your own GPUs.", "Name an open model."
        elif workload.models is not None and model not in workload.models:
            yield (*key, index, "model"), "is not among the workload's models.", "Add it to them."
        elif (model, test.gpu, test.gpus) in seen:
            yield (
                (*key, index),
                "repeats the model, GPU and count of an earlier test.",
                "Keep one of the two.",
            )
        seen.add((model, test.gpu, test.gpus))
