"""The bytes of an upload. Each chunk has its own transaction, so other writers get their turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from sqlalchemy import select

from papersearch.store.database import Store
from papersearch.store.schema.uploads import upload_chunks

CHUNK = 1 << 20


def save(store: Store, job_id: str, file: IO[bytes]) -> None:
    for number, data in enumerate(iter(lambda: file.read(CHUNK), b"")):
        with store.writing() as connection:
            row = {"job_id": job_id, "number": number, "data": data}
            connection.execute(upload_chunks.insert(), row)


@contextmanager
def as_file(store: Store, job_id: str, enough: int | None = None) -> Iterator[Path]:
    """A copy on disk, as readers pass over a file more than once. It may end at `enough` bytes."""
    with NamedTemporaryFile(prefix="papersearch-") as file:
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
