"""What the commands that run many solves share."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from pydantic import BaseModel

from planner.cli import INTERRUPTED
from planner.cli.options import echo_json, gap_option, json_option, set_option, time_limit_option, warn
from planner.errors import PlannerError
from planner.files import write_atomically
from planner.text import printable

if TYPE_CHECKING:
    from planner.schema.case import Case
    from planner.studies.runner import Runner

Result = TypeVar("Result", bound=BaseModel)
_LOG_EVERY_S, _BAR_WIDTH = 10.0, 30


def study_options(command: Callable[..., None]) -> Callable[..., None]:
    """`time_limit`, `gap`, `jobs` and `scheduler` are for `running`. The first two apply to each solve."""
    decorators = (
        click.argument("case_file", metavar="CASE", type=click.Path(path_type=Path)),
        set_option,
        time_limit_option,
        gap_option,
        click.option(
            "--jobs", type=click.IntRange(1, 256), help="Solves at once. Default: one for each core."
        ),
        click.option("--scheduler", metavar="ADDRESS", help="Solve on this Dask cluster."),
        json_option,
    )
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def load(case_file: Path, settings: tuple[str, ...]) -> "Case":
    from planner.loading.case import load_case

    case = load_case(case_file, settings)
    for text in case.warnings:
        warn(text)
    if case.spec.scenarios:
        warn("This study is of the case as written. Only `planner solve` weighs its scenarios.")
    return case


@contextmanager
def running(as_json: bool, time_limit: float, gap: float | None, **where: Any) -> Iterator["Runner"]:
    """Report the results inside the block: an interrupted or failed study exits after it."""
    from planner.solving.solve import Settings
    from planner.studies.runner import Runner
    from planner.studies.saved import Saved, default_folder

    saved = Saved(default_folder())
    runner = Runner(Settings(gap, time_limit), saved=saved, listener=ProgressBar(), **where)
    with diagnosis_as_data(as_json), runner:
        yield runner
    if runner.resumed:
        click.echo(f"Resumed: {runner.resumed} of the solves came from an earlier run.", err=True)
    resume = saved.problem or "Finished solves are kept: run the same command to resume."
    if runner.interrupted:
        click.echo(printable(f"Interrupted. {resume}"), err=True)
        sys.exit(INTERRUPTED)
    if runner.failures:
        raise PlannerError(f"{len(runner.failures)} of the solves failed. {runner.failures[0]}\n{resume}")


@contextmanager
def diagnosis_as_data(as_json: bool) -> Iterator[None]:
    """An impossible case still exits with its message."""
    from planner.studies.diagnosis import DiagnosedError

    try:
        yield
    except DiagnosedError as error:
        if as_json:
            echo_json(error.diagnosis.model_dump(mode="json"))
        raise


def show(result: Result, render: Callable[[Result], str], as_json: bool) -> None:
    if as_json:
        echo_json(result.model_dump(mode="json"))
    else:
        click.echo(render(result))


def write(folder: Path, stem: str, result: BaseModel, by_suffix: Mapping[str, str]) -> None:
    texts = {"json": result.model_dump_json(indent=2) + "\n", **by_suffix}
    files = {folder / f"{stem}.{suffix}": text for suffix, text in texts.items()}
    write_atomically(files)
    click.echo(printable(f"Wrote {', '.join(file.name for file in files)} to {folder}"), err=True)


class ProgressBar:
    """Rewrites itself on a terminal. Elsewhere, a new line every few seconds."""

    def __init__(self) -> None:
        self.live, self.started_s, self.shown_at_s = sys.stderr.isatty(), time.monotonic(), 0.0

    def __call__(self, done: int, total: int) -> None:
        elapsed_s, filled = time.monotonic() - self.started_s, _BAR_WIDTH * done // max(total, 1)
        text = f"[{'#' * filled:-<{_BAR_WIDTH}}] {done} of {total} solves, {elapsed_s:.0f} s"
        if self.live:
            click.echo(f"\r\x1b[K{text if done < total else ''}", nl=False, err=True)
        elif elapsed_s >= self.shown_at_s + _LOG_EVERY_S:
            self.shown_at_s = elapsed_s
            click.echo(text, err=True)
