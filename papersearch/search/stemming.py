"""English word endings, where the application must know them without asking the engine."""

import re
from functools import lru_cache

_PLURAL = re.compile(r"(?<=\w\w)ies\b|(?<=\w[^\Ws])s\b")
_ENDING = re.compile(r"(?<=\w{3})(?:ied|ing|ed|e|y)$")


def singular(text: str) -> str:
    """Lower-case `text` without its regular plurals."""
    return _PLURAL.sub(lambda plural: "y" * (plural[0] == "ies"), text)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """What the inflections of a lower-case word begin with."""
    bare = _ENDING.sub("", singular(word))
    is_doubled = len(bare) > 3 and bare[-1] == bare[-2] and bare[-1].isalpha()
    return bare[:-1] if is_doubled else bare
