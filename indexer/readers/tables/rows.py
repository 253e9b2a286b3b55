"""Finds a table's header, and turns the rows below it into entries."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from indexer.readers import fields
from indexer.readers.entries import Entry, Problem
from indexer.readers.people import looks_like_names
from indexer.readers.source import Source
from indexer.readers.values import Value, entry_from

MAX_ROWS_ABOVE_HEADER = 30
#: A row's number and its cells.
Row = tuple[int, list[str]]

# Web of Science heads its tab-delimited files with its tags.
_TAGS = {"TI": "title", "AF": "author full names", "AU": "authors", "AB": "abstract"} | {
    "SO": "venue", "PY": "year", "DI": "doi", "DE": "keywords", "UT": "id",
}  # fmt: skip
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")
_FOOTER = re.compile(
    r"(?:grand )?total\b[\W\d]*(?:rows?|papers?|records?)?|[合总共]计?\W*\d*\s*[篇条]?", re.I
)


@dataclass(frozen=True)
class Header:
    line: int
    cells: list[str]
    places: fields.Layout


def find_header(rows: Iterable[Row], source: Source) -> Header | None:
    """The first row that names two fields, or failing that, the first that names one."""
    lone = None
    for line, cells in rows:
        names = [_TAGS.get(cell, cell) for cell in cells] if {"TI", "AU"} <= set(cells) else cells
        places = fields.layout(names, source.columns)
        if len(places) > 1:
            return Header(line, cells, places)
        if places and not lone:
            lone = Header(line, cells, places)
    return lone


def no_header(cells: Sequence[str]) -> str:
    names = ", ".join(f"“{' '.join(cell.split())[:30]}”" for cell in cells[:12] if cell.strip())
    return (
        f"this is a table, but no column is named as a title or an abstract (it starts {names}). "
        "Add a header row, or name the columns: --column title=HEADER --column authors=HEADER"
    )


def entries(
    header: Header, rows: Iterable[Row | Problem], source: Source
) -> Iterator[Entry | Problem]:
    """The entries for the rows below `header`."""
    for field, name in source.columns.items():
        if not any(fields.field_of(cell, {field: name}) == field for cell in header.cells):
            source.note(f"{source.name}: no column is named “{name}”, which --column gives.")
    first = True
    for row in rows:
        if isinstance(row, Problem):
            yield row
            continue
        line, cells = row
        filled = [cell.strip() for cell in cells if cell.strip()]
        if not filled or _is_footer(filled):
            continue
        if fields.field_of(filled[0][:100], source.columns) or cells[:1] == header.cells[:1]:
            # Tables that were joined repeat their header, not always in the same order.
            again = find_header([row], source)
            if again and (len(again.places) > 1 or cells == header.cells):
                header = replace(again, line=header.line)
                continue
        if first:
            _note_unread(header, cells, source)
            first = False
        yield entry_from(line, _offers(header, cells))


def is_remark(line: str) -> bool:
    """Whether a line among the rows is a comment or a total."""
    return line.startswith("#") or _is_footer([line.strip()])


def _is_footer(filled: list[str]) -> bool:
    return bool(_FOOTER.fullmatch(filled[0])) and not any(map(str.isalpha, "".join(filled[1:])))


def _offers(header: Header, cells: list[str]) -> dict[str, list[Value]]:
    offers: dict[str, list[Value]] = {}
    for field, places in header.places.items():
        places = tuple(at for at in places if at < len(cells) and cells[at].strip())
        values = [_GUARD.sub("", cells[at]) for at in places]
        if field in ("authors", "keywords") and len(values) > 1:
            names = {fields.bare(header.cells[at]).rstrip("0123456789") for at in places}
            values = ["; ".join(values)] if len(names) == 1 else values
        # Zotero divides authors by semicolons only, so a lone comma is within one name.
        if field == "authors" and "Item Type" in header.cells:
            values = [f"{value};" for value in values]
        offers[field] = list(values)
    return offers


def _note_unread(header: Header, cells: list[str], source: Source) -> None:
    """Point out a column that has an unknown name, and seems to hold a field that is lacking."""
    read = {at for places in header.places.values() for at in places}
    for at, (name, cell) in enumerate(zip(header.cells, cells, strict=False)):
        if at in read or re.search("refer|affil|institu|文献|机构|单位", name, re.IGNORECASE):
            continue
        words = len(cell.split()) + len(cell.encode(errors="replace")) - len(cell)
        guess = "abstract" if words > 40 else "title" if words > 2 else None
        guess = "authors" if looks_like_names(cell) else guess
        if guess and guess not in header.places and name != "heading":
            source.note(
                f"{source.name}: the column “{name[:80]}” is not read. "
                f"If it holds the {guess}, add --column '{guess}={name[:80]}'."
            )
