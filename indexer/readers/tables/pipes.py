"""Markdown tables. A file may hold several, with headings and prose between them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from indexer.readers.entries import Entry, Problem, Reader
from indexer.readers.labelled.labels import split_link
from indexer.readers.source import Source
from indexer.readers.tables import rows
from indexer.readers.tables.rows import Header, Row
from papersearch.errors import InputError

_RULE = re.compile(r"[|:\s]*-[-|:\s]*")


def recognises(source: Source) -> bool:
    """A table of papers, or a file that is mostly some table."""
    tables = list(_tables(enumerate(source.head.split("\n")[:300], 1)))
    if any(rows.find_header(table[:1], source) for table in tables):
        return True
    return sum(map(len, tables)) > 0.6 * len(source.head_lines)


def read(source: Source) -> Iterator[Entry | Problem]:
    unknown: list[Row] = []
    found = False
    for top, *below in _tables(source.lines()):
        if header := rows.find_header([top], source):
            found = True
            # Titles are often links, so each row gains a last cell for the address.
            url = (*header.places.get("url", ()), len(header.cells))
            linked = Header(header.line, [*header.cells, "url"], header.places | {"url": url})
            yield from rows.entries(linked, (_unlinked(header, row) for row in below), source)
        else:
            unknown.append(top)
    if unknown and not found:
        raise InputError(f"{source.name}: {rows.no_header(unknown[0][1])}.")
    for line, _ in unknown:
        source.note(f"{source.name}, line {line}: passed over a table with no title column.")


def _tables(lines: Iterable[tuple[int, str]]) -> Iterator[list[Row]]:
    for has_pipes, group in groupby(lines, key=lambda line: "|" in line[1]):
        run = list(group) if has_pipes else []
        if len(run) > 1 and _RULE.fullmatch(run[1][1]):
            yield [(number, _cells(text)) for number, text in (run[0], *run[2:])]


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def _unlinked(header: Header, row: Row) -> Row | Problem:
    line, cells = row
    width = len(header.cells)
    if any(cells[width:]):
        return Problem(line, "the row has more cells than the header; write a | in a cell as \\|")
    cells = cells[:width]
    cells += [""] * (width + 1 - len(cells))
    for at in header.places.get("title", ())[:1]:
        cells[at], cells[-1] = split_link(cells[at])
    return line, cells


READER = Reader("a Markdown table", recognises, read)
