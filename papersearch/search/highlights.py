"""Finds a query's words in the text of a hit.

The engine's highlighter takes longer than the search itself, and differs between engines. This one
only approximates the engine's stemming, which is safe: it decides what is marked, not what matches.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from papersearch.folding import CJK, HAS_CJK, fold
from papersearch.markup.render import Range

_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}]+(?:(?<=\bc)(?:\+\+|#))?")
_NEXT_WORD = re.compile(rf"[\W_]{{0,3}}({_WORD.pattern})")
_COMPOUND = re.compile(r"[^\W_]+(?:-[^\W_]+)+")
_FOREIGN = re.compile(f"[^\0-\x7f{CJK}]")
_ENDING = re.compile(r"(?<=\w\w)(?:(?<=\w{3})(?:ies|ied|ing|ed|es|e|y)|(?<!s)s)$")
_GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon theta lambda mu pi rho sigma tau phi psi omega".split(),
        "αβγδεθλμπρστφψω",
        strict=True,
    )
)
_SHARED_START = 5


class _Sought(NamedTuple):
    words: tuple[str, ...]
    exact: bool


class Marker:
    def __init__(self, matching: dict[str, Any]) -> None:
        """`matching` is the engine query whose words and phrases are to be marked."""
        self._sought: dict[str, dict[_Sought, None]] = {}
        for text, field, is_phrase in dict.fromkeys(_leaves(matching)):
            name, _, variant = field.partition(".")
            words = _WORD.findall(fold(text))
            runs: list[tuple[str, ...]]
            if is_phrase:
                runs = [tuple(words)]
            elif HAS_CJK.search(text):
                runs = [pair for run in text.split() for pair in pairwise(_WORD.findall(fold(run)))]
            else:
                runs = [(word,) for word in words]
            greek = [tuple(_GREEK.get(word, word) for word in run) for run in runs]
            for run in filter(None, [*runs, *greek]):
                self._sought.setdefault(name, {})[_Sought(run, variant == "exact")] = None

    def marks(self, field: str, text: str) -> tuple[Range, ...]:
        """Sorted offsets into `text`. Neighbouring words make one mark."""
        if field not in self._sought:
            return ()
        folded = _folded_in_place(text)
        present = (one for one in self._sought[field] if _stem(one.words[0])[:2] in folded)
        found = [mark for sought in present for mark in _find(sought, folded)]
        merged: list[Range] = []
        for start, end in sorted(found):
            if merged and folded[merged[-1][1] : start] in ("", " ", "-"):
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return tuple(merged)

    def loose_marks(self, field: str, text: str) -> tuple[Range, ...]:
        """For a hit with no marks: words that merely begin like the query's."""
        runs = (sought.words for sought in self._sought.get(field, ()) if not sought.exact)
        starts = tuple(word[:_SHARED_START] for word, *more in runs if len(word) > 2 and not more)
        words = _WORD.finditer(_folded_in_place(text)) if starts else ()
        return tuple(word.span() for word in words if word[0].startswith(starts))


def _find(sought: _Sought, text: str) -> Iterator[Range]:
    first = sought.words[0]
    anchor = _stem(first)
    start = text.find(anchor)
    while start >= 0:
        inside_word = start and text[start - 1].isascii() and text[start - 1].isalnum()
        if (not inside_word or HAS_CJK.match(first)) and (end := _match(sought, text, start)):
            yield start, end
        start = text.find(anchor, start + 1)
    if (
        len(sought.words) == 1
        and "-" in text
        and text.replace("-", "").count(anchor) > text.count(anchor)
    ):
        compounds = _COMPOUND.finditer(text)
        yield from (c.span() for c in compounds if _stem(c[0].replace("-", "")) == anchor)


def _match(sought: _Sought, text: str, at: int) -> int | None:
    for wanted in sought.words:
        word = _NEXT_WORD.match(text, at)
        if not word or (word[1] != wanted and (sought.exact or _stem(word[1]) != _stem(wanted))):
            return None
        at = word.end()
    return at


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    is_doubled = len(stem) > 3 and stem[-1] == stem[-2] and stem[-1].isalpha()
    return stem[:-1] if is_doubled else stem


def _folded_in_place(text: str) -> str:
    """Folded, with every character at its old offset."""
    return (text if text.isascii() else _FOREIGN.sub(lambda one: _letter(one[0]), text)).lower()


@lru_cache(maxsize=4096)
def _letter(character: str) -> str:
    return fold(character)[:1] or " "


def _leaves(clause: Any) -> Iterator[tuple[str, str, bool]]:
    """Each text that `clause` seeks, with the field and whether it is a phrase."""
    if isinstance(clause, list):
        for child in clause:
            yield from _leaves(child)
    elif isinstance(clause, dict) and "fields" in clause:
        for field in clause["fields"]:
            if field.startswith(("heading", "abstract", "keywords")) and ".stems" not in field:
                yield clause["query"], field.partition("^")[0], "type" in clause
    elif isinstance(clause, dict):
        yield from _leaves([child for key, child in clause.items() if key != "must_not"])
