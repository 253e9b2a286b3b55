"""Which encoding a file has: the one that was named, UTF-8, or charset-normalizer's guess."""

import codecs
import math
import re

from papersearch.errors import BadParameter

#: What a guess chooses from, likeliest first. Any other encoding has to be named.
LIKELY = ("gb18030", "big5", "cp1252", "cp1250")
_WIDE = ("utf_16", "utf_16_le", "utf_16_be", "utf_32")
# The library's own bound on the disorder of sound text.
_TIDY = 0.2
# Python's escapes, which no file is saved in.
_NOT_CHARSETS = ("punycode", "unicode-escape", "raw-unicode-escape")
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][0-9@-\xff]*")


def known_encoding(name: str) -> str:
    """Python's name for an encoding. Raises `BadParameter` if there is none."""
    try:
        b"text".decode(name, "replace")
        known = codecs.lookup(name).name
    except (LookupError, ValueError):
        known = None
    if known is None or known in _NOT_CHARSETS:
        raise BadParameter(
            "There is no encoding called “{name}”. Usual ones are utf-8, utf-16, gb18030, big5, "
            "cp1252 and cp1250.",
            name=name[:40],
        )
    # Files that are said to be GBK often hold characters of its successor.
    return "gb18030" if known in ("gbk", "gb2312") else known


def fits(sample: bytes, encoding: str) -> bool:
    """Whether `sample` is text in `encoding`, but for a few damaged bytes."""
    text = sample.decode(encoding, errors="replace").rstrip("\0")
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    has_its_lines = "\n" in text or b"\n" not in sample
    return (
        has_its_lines
        and text.count("\ufffd") * 3 <= beyond_ascii
        and text.count("\0") * 10 <= len(text)
    )


def guessed(sample: bytes) -> str | None:
    """The likeliest encoding of a sample that is not UTF-8."""
    from charset_normalizer import CharsetMatch, from_bytes

    candidates: tuple[str, ...]
    if b"\0" in sample:
        candidates, sample = _WIDE, sample[:4096]
    else:
        # The library looks at a few stretches, which in a list of English papers are all ASCII.
        candidates, sample = LIKELY, b" ".join((_WORD_BEYOND_ASCII.findall(sample) * 8)[:200])

    def rank(match: CharsetMatch) -> tuple[float, int, int]:
        # "Łukasz" and "£ukasz" are equally tidy to the library, but names are made of letters.
        signs = sum(not character.isalpha() for character in str(match))
        return match.chaos // _TIDY, signs, min(map(candidates.index, match.could_be_from_charset))

    matches = from_bytes(sample, cp_isolation=list(candidates), threshold=math.inf)
    return min(matches, key=rank).encoding if matches else None
