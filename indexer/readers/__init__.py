"""Turns a file into records. A format is one module here, and one row in `READERS`."""

from collections.abc import Iterator

from indexer.readers import jsonl, listing
from indexer.readers.entries import Entry, Problem
from indexer.readers.source import Source
from papersearch.errors import InputError

__all__ = ["Entry", "Problem", "Source", "read"]

# The first reader that recognises a file reads it.
READERS = (jsonl.READER, listing.READER)


def read(source: Source) -> Iterator[Entry | Problem]:
    """Every record of `source`, or why it cannot be read. A file with no papers is an error."""
    if not source.head.strip():
        raise InputError(f"{source.name}: no papers found, because the file is empty.")
    reader = next(reader for reader in READERS if reader.recognises(source))
    found = False
    for item in reader.read(source):
        found = found or isinstance(item, Entry)
        yield item
    if not found:
        raise InputError(f"{source.name}: no papers found when read as {reader.name}.")
