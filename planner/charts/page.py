"""One HTML file that needs no network, and the tables and templates that go in it."""

from collections.abc import Collection, Iterable, Sequence
from importlib import resources

import jinja2
from markupsafe import Markup

from planner.charts.svg import element
from planner.text import printable

STYLESHEET = resources.files(__package__).joinpath("style.css").read_text(encoding="utf-8")

_PAGE = Markup("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
""")


def page(title: str, *body: str) -> str:
    """Parts of the body that are not markup are escaped. The page may run no script and fetch nothing."""
    return str(_PAGE.format(title=printable(title), style=Markup(STYLESHEET), body=Markup("\n").join(body)))


def table(
    head: Sequence[str],
    rows: Iterable[Sequence[str]],
    numbers: Collection[int] = (),
    total: Sequence[str] = (),
) -> Markup:
    """The columns in `numbers`, counted from 0, are set to the right."""

    def line(cells: Sequence[str], name: str = "td", look: str | None = None) -> Markup:
        made = (
            element(name, cell, class_="number" if at in numbers else None) for at, cell in enumerate(cells)
        )
        return element("tr", *made, class_=look)

    body = [*map(line, rows), *([line(total, look="total")] if total else [])]
    whole = element("table", element("thead", line(head, "th")), element("tbody", *body))
    return element("div", whole, class_="scroll")


def templates(package: str) -> jinja2.Environment:
    """The `templates` folder of a package. Every value is escaped, and a missing one is an error."""
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
