"""Unpacks gzip, and tells a packed file from a compression bomb."""

import gzip
import io
import zlib
from typing import IO, Any

from papersearch.errors import InputError

MEGABYTE = 1 << 20
# Real lists shrink 3 to 20 times. A small file may shrink as much as it likes.
MAX_RATIO = 200
ALWAYS_UNPACKED = 64 * MEGABYTE


def check_ratio(name: str, packed: int, size: int) -> None:
    if size > max(ALWAYS_UNPACKED, packed * MAX_RATIO):
        raise InputError(
            "{file}: the file unpacks to over {ratio} times its size, as a compression bomb "
            "does. If it is a real list, give it as uncompressed text.",
            file=name,
            ratio=MAX_RATIO,
        )


def unpacked(file: IO[bytes], name: str) -> IO[bytes]:
    # Try the start first, so that a plain bomb is refused before any of it is parsed.
    start = file.read(ALWAYS_UNPACKED // MAX_RATIO)
    trial, size = zlib.decompressobj(wbits=31), 0
    for at in range(0, len(start), 1024):  # Each piece unpacks to a megabyte at most.
        size += len(trial.decompress(start[at : at + 1024]))
        check_ratio(name, len(start), size)
    file.seek(0)
    return io.BufferedReader(_Unpacking(file, name), 64 * 1024)


class _Unpacking(io.RawIOBase):
    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name
        self._gzip = gzip.GzipFile(fileobj=file)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._gzip.readinto(memoryview(buffer)[:MEGABYTE])
        check_ratio(self._name, self._file.tell(), self._gzip.tell())
        return count
