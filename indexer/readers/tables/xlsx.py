"""Excel workbooks. Every visible sheet that has a header is read."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from indexer.readers.entries import Entry, Problem, Reader
from indexer.readers.source import MAX_WHOLE_FILE, Source
from indexer.readers.tables import rows
from indexer.readers.tables.rows import Row
from indexer.readers.unpacking import MEGABYTE, check_ratio
from papersearch.errors import InputError

MAX_ROWS = 1_048_576
MAX_CELLS = 50_000_000


def recognises(source: Source) -> bool:
    start = source.first_bytes
    return start.startswith(b"PK\x03\x04") and (b"xl/work" in start or b"xl/_rels" in start)


def read(source: Source) -> Iterator[Entry | Problem]:
    passed: list[tuple[str, list[str]]] = []
    found = False
    for name, hidden, filled in _sheets(source):
        top = list(islice(filled, rows.MAX_ROWS_ABOVE_HEADER))
        header = None if hidden else rows.find_header(top, source)
        if header is None:
            passed += [(name, max((cells for _, cells in top[:5]), key=len))] if top else []
            continue
        found = True
        below = (row for row in chain(top, filled) if row[0] > header.line)
        for item in rows.entries(header, below, source):
            yield replace(item, unit=f"sheet “{name}”, row") if isinstance(item, Problem) else item
    if passed and not found:
        raise InputError(f"{source.name}: {rows.no_header(passed[0][1])}.")
    for name, _ in passed:
        source.note(f"{source.name}: passed over sheet “{name}”: hidden, or no title column.")


def _sheets(source: Source) -> Iterator[tuple[str, bool, Iterator[Row]]]:
    import zipfile

    import openpyxl

    with source.binary() as file:
        packed = io.BytesIO(file.read(MAX_WHOLE_FILE))
    try:
        # The zip module unpacks no more than a member declares, so the sum can be trusted.
        size = sum(member.file_size for member in zipfile.ZipFile(packed).infolist())
        check_ratio(source.name, source.size, size)
        if size > MAX_WHOLE_FILE:
            raise InputError(
                f"{source.name}: the workbook unpacks to over {MAX_WHOLE_FILE // MEGABYTE} MB. "
                "Save it as CSV."
            )
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(packed, read_only=True, data_only=True, keep_links=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes.
        raise _damaged(source, error) from error
    for sheet in book.worksheets:
        yield sheet.title, sheet.sheet_state != "visible", _filled_rows(sheet, source)


def _filled_rows(sheet: Any, source: Source) -> Iterator[Row]:
    sheet.reset_dimensions()  # Many writers declare a wrong size.
    found = sheet.iter_rows(values_only=True)
    number = cells = 0
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                batch = list(islice(found, 200))
        except Exception as error:
            raise _damaged(source, error) from error
        if not batch:
            return
        cells += sum(map(len, batch))
        if number + len(batch) > MAX_ROWS or cells > MAX_CELLS:
            raise InputError(
                f"{source.name}: a sheet has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
                "Copy the papers to a new sheet, or save them as CSV."
            )
        for values in batch:
            number += 1
            if values.count(None) < len(values):
                yield number, ["" if value is None else _text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("_x000D_", "")  # How Excel stores a carriage return.


def _damaged(source: Source, error: Exception) -> InputError:
    causes = f"{error!r} {error.__cause__!r}"
    what = "declares XML entities, which are refused" if "Forbidden" in causes else "is damaged"
    return InputError(f"{source.name}: the workbook {what}. Open it and save it again as .xlsx.")


READER = Reader("an Excel workbook", recognises, read, unit="row")
