"""Joins the lines of a field that was wrapped."""

import re
from collections.abc import Iterable

from papersearch.folding import CJK

_WIDE = re.compile(f"[{CJK}\u3000-\u303f\uff00-\uffef]")
_HYPHEN = re.compile(r"[^\s-][-‐]+$")
_SUSPENDED = re.compile(r"(?:and|or|to|vs\.?) ")  # As in "pre- and post-training".
_DASH = re.compile(r"--+\w")


def unwrapped(lines: Iterable[str]) -> str:
    """A blank line divides paragraphs. Chinese, and a word broken at its hyphen, get no space."""
    pieces: list[str] = []
    blank = False
    for line in map(str.strip, lines):
        if line and pieces:
            pieces.append("\n\n" if blank else "" if _is_close(pieces[-1], line) else " ")
        if line:
            pieces.append(line)
        blank = not line
    return "".join(pieces)


def _is_close(left: str, right: str) -> bool:
    broken_word = _HYPHEN.search(left[-4:]) and not _SUSPENDED.match(right)
    return bool(broken_word or _DASH.match(right) or (_WIDE.match(left[-1]) and _WIDE.match(right)))
