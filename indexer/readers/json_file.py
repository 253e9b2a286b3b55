"""A JSON file: a list of papers, perhaps inside an envelope or keyed by id."""

import json
import re
from collections.abc import Iterator
from typing import Any

from indexer.readers import objects
from indexer.readers.entries import Entry, Problem, Reader
from indexer.readers.source import Source
from papersearch.errors import InputError

_START = re.compile(r"""\s*(?:\{\s*["}]|\[\s*(?:[\["]|\{(?!\s*')|\]\s*$|(?:null|[\d.]+)\s*,|$))""")
# Between values: white space, comments, and the fence of a Markdown code block.
_SPACE = re.compile(r"(?:\s+|(?:#|//|```).*)*+")


def recognises(source: Source) -> bool:
    space = _SPACE.match(source.head)
    return bool(space and _START.match(source.head, space.end()))


def read(source: Source) -> Iterator[Entry | Problem]:
    values = _values(source)
    items = objects.papers_in(values, source)
    if not items:
        raise InputError(f"{source.name}: no papers found in this JSON. {_remedy(values)}.")
    for number, item in enumerate(items, 1):
        yield objects.entry(number, item, source)


def _values(source: Source) -> list[Any]:
    """The values in the file: several, if pages of results were appended to each other."""
    text = source.text().rstrip()
    decoder = json.JSONDecoder(strict=False)
    values, at = [], 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text) or error.msg.startswith("Unterminated")
        remedy = "The file is cut short; fetch it again" if cut else "Mend it there"
        raise InputError(
            f"{source.name}, line {error.lineno}, column {error.colno}: not valid JSON "
            f"({error.msg.removesuffix(' at')}). {remedy}."
        ) from error
    except RecursionError as error:
        raise InputError(f"{source.name}: the JSON is nested too deeply.") from error
    except ValueError as error:
        raise InputError(f"{source.name}: not valid JSON (a number is too long).") from error
    return values


def _remedy(value: Any) -> str:
    while isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict) and value:
        return f"The first object {objects.lacks_title(value)}"
    return "It should hold a list of objects, each with a title or an abstract"


READER = Reader("JSON", recognises, read, unit="item")
