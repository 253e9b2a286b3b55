"""The form fields that say how to read an upload: venue, year, encoding and columns."""

from flask import request

from indexer.previewing import MAX_HEADER
from indexer.readers.decoding import known_encoding
from indexer.readers.entries import MAX_LABEL, read_year
from indexer.readers.fields import FIELDS
from papersearch.errors import BadParameter
from papersearch.store.jobs import Options

#: The choice that leaves a field unread.
NO_COLUMN = "(none)"


def requested_options() -> Options:
    venue, year, encoding = (_field(name) for name in ("venue", "year", "encoding"))
    if year and (len(year) != 4 or not read_year(year)):
        raise BadParameter("That is not a possible year.")
    if len(venue) > MAX_LABEL:
        raise BadParameter("The venue’s name is too long.")
    headers = {field: _field(f"{field}_column")[:MAX_HEADER] for field in FIELDS}
    columns = {field: "" if name == NO_COLUMN else name for field, name in headers.items() if name}
    known = known_encoding(encoding) if encoding else None
    return Options(venue or None, read_year(year), columns, encoding=known)


def tidy(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _field(name: str) -> str:
    return tidy(request.form.get(name, ""))
