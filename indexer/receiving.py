"""Takes in a paste or an upload, to wait in the store until someone confirms it."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from indexer.previewing import preview
from indexer.readers import Source
from indexer.readers.unpacking import MEGABYTE
from papersearch.store import Store, jobs, uploads
from papersearch.store.jobs import Options, Preview, State

MAX_UPLOAD = 200 * MEGABYTE
MAX_PASTE = 20 * MEGABYTE
#: What the history calls text that came from no file.
PASTED = "Pasted text"
#: Up to this size the preview is made at once; a larger file is left to the worker.
SMALL = 2 * MEGABYTE


def receive(store: Store, file: IO[bytes], name: str, options: Options) -> str:
    """The new job's id. A small file that cannot be read raises `InputError` instead."""
    start = file.read(SMALL + 1)
    # Gzip and xlsx hold many times their size.
    limit = SMALL // 20 if start.startswith((b"\x1f\x8b", b"PK")) else SMALL
    seen = _preview_of(store, start, name, options) if len(start) <= limit else None
    file.seek(0)
    with store.writing() as connection:
        job_id = jobs.add(connection, name, options)
    uploads.save(store, job_id, file)
    with store.writing() as connection:
        state = State.PREVIEWED if seen else State.READING
        jobs.advance(connection, job_id, State.RECEIVING, state, preview=seen)
    return job_id


def _preview_of(store: Store, data: bytes, name: str, options: Options) -> Preview:
    with NamedTemporaryFile(prefix="papersearch-") as copy:
        copy.write(data)
        copy.flush()
        return preview(store, Source(Path(copy.name), name), options)
