"""Traditional Chinese is folded to simplified, in papers and in queries."""

from functools import cache
from typing import Any

from papersearch.folding import HAS_HAN


def simplified(text: str) -> str:
    """As long as `text`, so that offsets in one hold in the other."""
    if text.isascii() or not HAS_HAN.search(text):
        return text
    folded = str(_converter().convert(text))
    return folded if len(folded) == len(text) else text


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
