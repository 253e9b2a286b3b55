"""Simplified and traditional Chinese."""

from functools import cache
from typing import Any

from papersearch.folding import HAS_HAN


def simplified(text: str) -> str:
    return str(_converter("t2s").convert(text)) if HAS_HAN.search(text) else text


def both_scripts(text: str) -> tuple[str, ...]:
    """`text` as typed, then in whichever other scripts differ from it."""
    if not HAS_HAN.search(text):
        return (text,)
    plain = simplified(text)
    return tuple(dict.fromkeys([text, plain, str(_converter("s2tw").convert(plain))]))


@cache
def _converter(direction: str) -> Any:
    from opencc import OpenCC

    return OpenCC(direction)
