"""Parts of the readers that only earlier releases used."""

from indexer.readers.people import divided
from indexer.readers.source import Source
from indexer.readers.tables.delimited import unknown_header
from indexer.readers.tables.rows import no_header


def person(given: str, family: str, suffix: str = "") -> str:
    return str(divided(given, family, suffix))


def unknown_table(source: Source) -> str | None:
    """Why `source` cannot be read, if it is evidently a table although it has no known header."""
    cells = unknown_header(source)
    return no_header(cells) if cells else None
