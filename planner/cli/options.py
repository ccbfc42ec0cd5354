"""Options and output that the commands share."""

import json
from typing import Any

import click

from planner.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")
set_option = click.option(
    "--set", "settings", multiple=True, metavar="PATH=VALUE", help="Change one key of the case."
)


def echo_json(result: Any) -> None:
    click.echo(json.dumps(result, indent=2, allow_nan=False))


def warn(text: str) -> None:
    click.echo(printable(f"Warning: {text}"), err=True)
