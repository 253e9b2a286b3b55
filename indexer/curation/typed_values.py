"""A paper's editable fields as text in a form, and back."""

from collections.abc import Mapping
from typing import Any

from indexer.readers.entries import MAX_AUTHORS, MAX_LABEL, MAX_TEXT, read_year
from papersearch.errors import BadParameter
from papersearch.markup import plain
from papersearch.names import clean_authors, split_authors
from papersearch.paper import Record

MAX_TITLE = 1000


def typed_values(record: Record) -> dict[str, str]:
    names = [*record.authors, *(["et al."] if record.authors_truncated else [])]
    texts = {name: getattr(record, name) for name in ("title", "area", "subarea", "venue", "year")}
    return {name: str(text or "") for name, text in texts.items()} | {"authors": "\n".join(names)}


def read_values(typed: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """The values of the edits that `typed` asks for, by field.

    Its keys are among those of `typed_values`. An empty text clears a field. The area and the
    subarea are set together.
    """
    values: dict[str, dict[str, Any]] = {}
    if "title" in typed:
        title = _line(typed["title"], MAX_TITLE)
        values["title"] = {"title": title if plain(title or "") else None}
    if "authors" in typed:
        values["authors"] = _authors(typed["authors"])
    if typed.keys() & {"area", "subarea"}:
        area, subarea = (_line(typed.get(name, ""), MAX_LABEL) for name in ("area", "subarea"))
        if subarea and not area:
            raise BadParameter("A subarea needs an area.")
        values["area"] = {"area": area, "subarea": subarea}
    if "venue" in typed:
        values["venue"] = {"venue": _line(typed["venue"], MAX_LABEL)}
    if "year" in typed:
        year = typed["year"].strip()
        if year and (len(year) != 4 or not read_year(year)):
            raise BadParameter("That is not a possible year.")
        values["year"] = {"year": read_year(year)}
    return values


def _authors(text: str) -> dict[str, Any]:
    """A name on each line, or a single line of names."""
    written = text.splitlines()
    lines = list(filter(None, (_line(line, MAX_TEXT) for line in written)))
    names, is_cut = split_authors(lines[0]) if len(lines) == 1 else clean_authors(lines)
    if len(names) > MAX_AUTHORS:
        raise BadParameter("A paper has at most {most:,} authors.", most=MAX_AUTHORS)
    return {"authors": [_line(name, MAX_LABEL) for name in names], "authors_truncated": is_cut}


def _line(text: str, limit: int) -> str | None:
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    if len(line) > limit:
        raise BadParameter(
            "“{start}…” is over {limit:,} characters long.", start=line[:20], limit=limit
        )
    return line or None
