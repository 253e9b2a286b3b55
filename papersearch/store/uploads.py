"""The bytes of an upload. Each chunk has its own transaction, so other writers get their turn."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile, gettempdir
from typing import IO

from sqlalchemy import select

from papersearch.store.database import Store
from papersearch.store.schema.uploads import upload_chunks

CHUNK = 1 << 20
_COPY = "papersearch-upload-"


def save(store: Store, job_id: str, file: IO[bytes]) -> None:
    for number, data in enumerate(iter(lambda: file.read(CHUNK), b"")):
        with store.writing() as connection:
            row = {"job_id": job_id, "number": number, "data": data}
            connection.execute(upload_chunks.insert(), row)


@contextmanager
def as_file(store: Store, job_id: str, enough: int | None = None) -> Iterator[Path]:
    """A copy on disk, as readers pass over a file more than once. It may end at `enough` bytes."""
    with NamedTemporaryFile(prefix=_COPY) as file:
        fcntl.flock(file, fcntl.LOCK_SH)  # Says that its process is alive.
        for number in count():
            with store.reading() as connection:
                chunk = select(upload_chunks.c.data).filter_by(job_id=job_id, number=number)
                data = connection.scalar(chunk)
            if data is None:
                break
            file.write(data)
            if enough and file.tell() >= enough:
                break
        file.flush()
        yield Path(file.name)


def remove_abandoned_copies() -> None:
    """Those of processes that were killed."""
    for path in Path(gettempdir()).glob(f"{_COPY}*"):
        with suppress(OSError), path.open("rb") as file:
            if file.read(1):  # An empty one may be about to be locked.
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                path.unlink()
