"""A file as readers see it: unpacked, decoded, and with any kind of line ending."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

from indexer.readers.unpacking import MEGABYTE, unpacked
from papersearch.errors import InputError
from papersearch.folding import HAN

MAX_LINE = 16 * MEGABYTE
MAX_WHOLE_FILE = 512 * MEGABYTE
_SAMPLE = MEGABYTE
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LEGACY_ENCODINGS = ["gb18030", "big5", "cp1252", "cp1250", "cp1254", "mac_roman", "shift_jis"]
# What `surrogateescape` leaves in place of bytes that do not fit the encoding.
UNDECODED = re.compile("[\ud800-\udfff]")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Source:
    """`name` is what messages call the file. `columns` gives the header for a field, and `note`
    takes remarks that are about the file rather than a record."""

    path: Path
    name: str
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    note: Callable[[str], None] = field(default=lambda remark: None, compare=False)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") as file:
                packed = file.peek(2)[:2] == b"\x1f\x8b"
                yield unpacked(file, self.name) if packed else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name}: the gzip file is damaged or cut short.") from error
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}.") from error

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @cached_property
    def first_bytes(self) -> bytes:
        with self.binary() as file:
            return file.read(_SAMPLE)

    @cached_property
    def head(self) -> str:
        """The start of the text, by which a reader knows its format."""
        text = self.first_bytes[: 256 * 1024].decode(self.encoding, errors="ignore")
        return _without_noise(re.sub(r"\r\n?", "\n", text))

    @cached_property
    def head_lines(self) -> list[str]:
        """The first lines that are not blank, stripped."""
        return list(islice(filter(None, map(str.strip, self.head.split("\n"))), 200))

    @cached_property
    def encoding(self) -> str:
        start = self.first_bytes
        for bom, encoding in _BOMS:
            if start.startswith(bom):
                return encoding
        if b"\0" in start.rstrip(b"\0") and not _has_stray_zeros(start):
            return self._wide_encoding(start)
        with self.binary() as file:
            # Plain ASCII tells nothing, so judge by the first stretch that is not.
            while (sample := file.read(_SAMPLE) + file.readline(_SAMPLE)) and sample.isascii():
                continue
        return _narrow_encoding(sample)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their endings. Bytes that do not decode match `UNDECODED`."""
        with self.stream() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise InputError(
                        f"{self.name}, line {number}: the line is over {MAX_LINE // MEGABYTE} MB."
                    )
                yield number, _without_noise(line.rstrip("\n"))

    def text(self) -> str:
        """The whole text, for formats that cannot be streamed."""
        text = ""
        if not (too_big := self.size > MAX_WHOLE_FILE):
            with self.stream() as file:
                text = file.read(MAX_WHOLE_FILE + 1)
        if too_big or len(text) > MAX_WHOLE_FILE:
            raise InputError(
                f"{self.name}: this format is read whole, and the file is over "
                f"{MAX_WHOLE_FILE // MEGABYTE} MB. Split it, or convert it to JSON Lines."
            )
        return _without_noise(text)

    @contextmanager
    def stream(self) -> Iterator[IO[str]]:
        encoding = self.encoding
        with self.binary() as file:
            try:
                yield io.TextIOWrapper(file, encoding, errors="surrogateescape")
            except UnicodeError as error:
                raise InputError(f"{self.name}: the file is not valid {encoding} text.") from error

    def _wide_encoding(self, start: bytes) -> str:
        """UTF-16 with no byte-order mark gives itself away by where its zero bytes fall."""
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
        text = start.decode(encoding, errors="replace")[:-1]
        if re.search("[\0-\x08\ufffd]", text) or not re.search(r"[ \n]", text):
            raise InputError(f"{self.name}: this is not a text file, nor a format that we read.")
        return encoding


def _without_noise(text: str) -> str:
    """Drop byte-order marks, padding, DOS's end-of-file mark and a terminal's colour codes."""
    if "\x1b" in text:
        text = COLOUR_CODE.sub("", text)
    return text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")


def _has_stray_zeros(start: bytes) -> bool:
    """Whether `start` is UTF-8 with a few zero bytes, as fixed-width exports leave."""
    text = start.rstrip(b"\0").decode("utf-8", errors="replace")[:-1]
    return text.count("\0") * 10 < len(text) and not re.search("[\x01-\x08\ufffd]", text)


def _narrow_encoding(sample: bytes) -> str:
    as_utf8 = sample.decode("utf-8", errors="replace")
    damaged = as_utf8.count("\ufffd")
    if damaged * 2 <= len(re.findall("[^\0-\x7f\ufffd]", as_utf8)):
        return "utf-8"
    if _reads_as_gb18030(sample):
        return "gb18030"
    if not re.search(rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]", sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_LEGACY_ENCODINGS).best()
    return best.encoding if best else "utf-8"


def _reads_as_gb18030(sample: bytes) -> bool:
    """Whether `sample` decodes to common characters. A guess by statistics fails on English
    text with a few Chinese words, which is what our users have."""
    try:
        text = codecs.getincrementaldecoder("gb18030")().decode(sample)
    except UnicodeDecodeError:
        return False
    characters = re.findall(f"[{HAN}\ue000-\uf8ff]", text)
    rare = sum(not character.encode("gb2312", errors="ignore") for character in characters)
    return rare <= len(characters) / 2
