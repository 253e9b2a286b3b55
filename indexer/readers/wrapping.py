"""Joins the lines of a field that was wrapped."""

import re
from collections.abc import Iterable

from papersearch.folding import CJK

_WIDE = re.compile(f"[{CJK}\u3000-\u303f\uff00-\uffef]")


def unwrapped(lines: Iterable[str]) -> str:
    """A blank line divides paragraphs. Chinese is joined without a space."""
    pieces: list[str] = []
    blank = False
    for line in map(str.strip, lines):
        if line and pieces:
            close = _WIDE.match(pieces[-1][-1]) and _WIDE.match(line)
            pieces.append("\n\n" if blank else "" if close else " ")
        if line:
            pieces.append(line)
        blank = not line
    return "".join(pieces)
