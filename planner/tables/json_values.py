"""Reads JSON and JSON Lines alike, as a stream of values."""

import json
import re
from collections.abc import Iterator
from typing import Any

from planner.errors import Problem

# Between values: white space, commas, comment lines and the fences of a pasted code block.
_BETWEEN = re.compile(r"(?:[\s,]+|(?://|#|```).*)*+")
_DECODER = json.JSONDecoder()


def looks_like_json(text: str) -> bool:
    start = _skip(text, 0)
    return re.match(r"\{|\[\s*[{\]]", text[start : start + 200]) is not None


def json_values(text: str, file: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, or each item of a top-level list, with the line on which it starts.

    A damaged value comes as a `Problem`. Reading then goes on at the next line that opens an object.
    """
    at = _skip(text, 0)
    in_list = text.startswith("[", at)
    at = _skip(text, at + in_list)
    line, counted = 1, 0
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if in_list and text[at] == "]":
            in_list, at = False, _skip(text, at + 1)
            continue
        # A value is decoded from its own slice: an error counts lines from the start of what it is given.
        end = text.find("\n{", at)
        piece = text[at:end] if end >= 0 else text
        start = 0 if end >= 0 else at
        try:
            value, stop = _DECODER.raw_decode(piece, start)
        except (ValueError, RecursionError) as error:
            yield line, _damage(error, piece, start, file, line)
            in_list, at = False, end + 1 if end >= 0 else len(text)
        else:
            yield line, value
            at = _skip(text, at + stop - start)
    if in_list:
        yield line, Problem("the list is never closed.", file, line, fix="Is the file cut short?")


def _skip(text: str, at: int) -> int:
    found = _BETWEEN.match(text, at)
    return found.end() if found else at


def _damage(error: Exception, piece: str, start: int, file: str, line: int) -> Problem:
    if not isinstance(error, json.JSONDecodeError):
        return Problem("is not usable JSON: it nests too deeply, or a number is too long.", file, line)
    line += piece.count("\n", start, error.pos)
    rest = piece[error.pos :].strip()
    if error.msg.startswith("Unterminated") or not re.search(r"[}\]]", rest):
        return Problem("the JSON stops in the middle of a value.", file, line, fix="Is the file cut short?")
    return Problem(f"is not valid JSON at {rest[:20]!r}: {error.msg}.", file, line)
