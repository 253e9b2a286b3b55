"""JSON Lines with the keys of our own API."""

from collections.abc import Iterator
from typing import Any

import orjson

from indexer.readers.entries import Entry, Problem, Reader, make_entry
from indexer.readers.source import UNDECODED, Source

_TEXT_KEYS = (
    "title abstract area subarea venue url doi decision arxiv_id openreview_id source_id".split()
)


def recognises(source: Source) -> bool:
    return any(line.lstrip().startswith('{"') for line in source.head.split("\n", 20)[:20])


def read(source: Source) -> Iterator[Entry | Problem]:
    for number, line in source.lines():
        if not line.strip():
            continue
        try:
            yield _entry(number, orjson.loads(line))
        except orjson.JSONDecodeError as error:
            undecoded = UNDECODED.search(line)
            cause = f"some bytes are not {source.encoding}" if undecoded else error.msg
            yield Problem(number, f"not valid JSON ({cause})")


def _entry(line: int, item: Any) -> Entry | Problem:
    if not isinstance(item, dict):
        return Problem(line, "the line is not a JSON object")
    values = {key: item.get(key) for key in _TEXT_KEYS}
    values["source_id"] = values["source_id"] or item.get("id")
    for key, value in values.items():
        if not isinstance(value, str | int | float | None) or isinstance(value, bool):
            return Problem(line, f"{key!r} must be text")
    texts: dict[str, Any] = {key: str(value) for key, value in values.items() if value is not None}
    for key in ("authors", "keywords"):
        value = texts[key] = item.get(key) or ()
        if not isinstance(value, str | list | tuple) or not all(isinstance(v, str) for v in value):
            return Problem(line, f"{key!r} must be a list of texts")
    return make_entry(
        line,
        year=str(item.get("year") or ""),
        authors_truncated=item.get("authors_truncated") in (True, "true"),
        **texts,
    )


READER = Reader("JSON Lines", recognises, read)
