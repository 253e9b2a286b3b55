"""SQLite has one writer at a time, and no queue. Those who wait say so, and long work gives way."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def waiting(sign: Path) -> Iterator[None]:
    sign.parent.mkdir(exist_ok=True)
    with sign.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        yield


def is_anyone_waiting(sign: Path) -> bool:
    with sign.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
