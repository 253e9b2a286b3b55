"""The engine says where the words matched; we choose what to show and draw it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from papersearch.folding import HAS_CJK
from papersearch.markup.render import Range

# Unicode reserves these for a program's own use, and the markup parser removes them from text.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_SNIPPET_LENGTH = 300
_SENTENCE_START = re.compile(r"(?<=[.?!] )[A-Z]|(?<=[。？！；]).")


def request(matching: dict[str, Any]) -> dict[str, Any]:
    """Asks for the words and phrases of `matching` in a flat query of their own, since the
    highlighter finds nothing in `combined_fields` once a phrase stands beside it."""
    words: dict[str, list[str]] = defaultdict(list)
    clauses: list[dict[str, Any]] = []
    for text, field, is_phrase in dict.fromkeys(_leaves(matching)):
        words[field] += [] if is_phrase else [text]
        clauses += [{"match_phrase": {field: text}}] if is_phrase else []
    clauses += [{"match": {field: " ".join(texts)}} for field, texts in words.items() if texts]
    return {
        "highlight_query": {"bool": {"should": clauses}},
        "pre_tags": [_OPEN],
        "post_tags": [_CLOSE],
        "number_of_fragments": 0,
        "fields": {field: {} for field in words},
    }


def _leaves(clause: Any) -> Iterator[tuple[str, str, bool]]:
    """Each text that is sought in a shown field, with the field and whether it is a phrase."""
    if isinstance(clause, list):
        for child in clause:
            yield from _leaves(child)
    elif isinstance(clause, dict) and "fields" in clause:
        for field in clause["fields"]:
            if field.startswith(("heading", "abstract", "keywords")) and ".stems" not in field:
                yield clause["query"], field.partition("^")[0], "type" in clause
    elif isinstance(clause, dict):
        yield from _leaves([child for key, child in clause.items() if key != "must_not"])


def read_marks(hit: dict[str, Any], name: str) -> tuple[Range, ...]:
    """Where field `name` matched, as sorted offsets. Neighbouring words make one mark, since
    Elasticsearch marks a phrase whole and OpenSearch marks each of its words."""
    highlighted = hit.get("highlight", {})
    found: list[Range] = []
    for marked in (*highlighted.get(name, ()), *highlighted.get(f"{name}.exact", ())):
        for number, mark in enumerate(re.finditer(f"{_OPEN}[^{_CLOSE}]*{_CLOSE}", marked)):
            found.append((mark.start() - 2 * number, mark.end() - 2 * number - 2))
    text = hit["_source"].get(name) or ""
    marks: list[Range] = []
    for start, end in sorted(found):
        if marks and text[marks[-1][1] : start] in ("", " ", "-", "–"):
            marks[-1] = (marks[-1][0], max(end, marks[-1][1]))
        else:
            marks.append((start, end))
    return tuple(marks)


def read_keywords(hit: dict[str, Any]) -> tuple[str, ...]:
    highlighted = hit.get("highlight", {})
    marked = (*highlighted.get("keywords", ()), *highlighted.get("keywords.exact", ()))
    return tuple(dict.fromkeys(re.sub(f"[{_OPEN}{_CLOSE}]", "", keyword) for keyword in marked))


def snippet_window(text: str, marks: Sequence[Range]) -> Range:
    """The stretch of `text` that shows the most different matches, from a sentence's start
    where that is near enough."""
    length = _SNIPPET_LENGTH // 2 if HAS_CJK.search(text[:40]) else _SNIPPET_LENGTH
    sentences = [0, *(match.start() for match in _SENTENCE_START.finditer(text))] if marks else []

    def start_for(mark: Range) -> int:
        sentence = max(start for start in sentences if start <= mark[0])
        if mark[1] - sentence < length * 0.8:
            return sentence
        lead = max(0, mark[0] - length // 3)
        return text.find(" ", lead, mark[0]) + 1 or lead

    def worth(start: int) -> int:
        shown = {text[a:b].lower() for a, b in marks if start <= a and b <= start + length}
        return len({word for words in shown for word in words.split()})

    start = max(map(start_for, marks[:30]), key=worth, default=0)
    if len(text) - start <= length * 1.1:
        return start, len(text)
    end = text.rfind(" ", start + length * 3 // 4, start + length + 1)
    return start, end if end > 0 else start + length
