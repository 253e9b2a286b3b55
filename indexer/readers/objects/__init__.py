"""Papers as JSON objects. A producer's shape is one module here, and one row in `SHAPES`."""

from typing import Any

from indexer.readers.entries import Entry, Problem
from indexer.readers.fields import layout
from indexer.readers.objects import copilot, csl, general, openreview, snapshot, virtual_site
from indexer.readers.source import Source
from indexer.readers.values import entry_from

# Each rewrites the objects that it recognises into keys that `general` knows.
SHAPES = (openreview, snapshot, csl, copilot, virtual_site)
MAX_ENVELOPES = 8


def papers_in(value: Any, source: Source, depth: int = 0) -> list[Any]:
    """The items of the lists of papers in `value`, with those that are not fit to be papers."""
    if depth > MAX_ENVELOPES or not isinstance(value, dict | list):
        return []
    is_paper = _is_paper(value, source)
    # A list may have a title of its own, but hardly authors or an abstract.
    if is_paper and _is_surely_paper(value, source):
        return [value]
    children = list(value.values()) if isinstance(value, dict) else value
    if isinstance(value, dict):
        lists = [child for child in children if isinstance(child, list)]
        if listed := [item for child in lists for item in papers_in(child, source, depth + 1)]:
            return listed
        if is_paper:
            return [value]
    found = [papers_in(child, source, depth + 1) for child in children]
    if any(items and items[0] is child for child, items in zip(children, found, strict=True)):
        found = [
            items or ([child] if isinstance(value, list) or isinstance(child, dict) else [])
            for child, items in zip(children, found, strict=True)
        ]
    return openreview.without_replies([item for items in found for item in items])


def entry(line: int, item: Any, source: Source) -> Entry | Problem:
    if not isinstance(item, dict):
        return Problem(line, "this is not a JSON object")
    for shape in SHAPES:
        if shape.recognises(item):
            item = shape.rewritten(item, source)
            break
    if isinstance(item, str):
        return Problem(line, item)
    places = layout(item, source.columns)
    if not places:
        return Problem(line, f"the object {lacks_title(item)}")
    offers = general.offers(item, places)
    return Problem(line, offers) if isinstance(offers, str) else entry_from(line, offers)


def lacks_title(item: dict[str, Any]) -> str:
    keys = ", ".join(key[:30] for key in list(item)[:12]) or "none"
    return (
        f"has neither a title nor an abstract (its keys: {keys}); name one with --column title=KEY"
    )


def _is_paper(value: Any, source: Source) -> bool:
    if not isinstance(value, dict):
        return False
    return openreview.recognises(value) or bool(layout(value, source.columns))


def _is_surely_paper(value: Any, source: Source) -> bool:
    if "authors" in value or "abstract" in value or openreview.recognises(value):
        return True
    return "doi" in layout(value, source.columns)
