"""Hits of DBLP's search API."""

import re
from typing import Any

from indexer.readers.objects.general import listed, text, within
from indexer.readers.source import Source

# DBLP numbers namesakes, as in "Wei Wang 0001".
_NAMESAKE = re.compile(r" \d{4}$")


def recognises(item: dict[str, Any]) -> bool:
    if type(authors := item.get("authors")) is dict:
        return "author" in authors
    return "key" in item and "url" in item and "dblp.org/rec/" in text(item["url"])


def rewritten(item: dict[str, Any], source: Source) -> dict[str, Any]:
    given = within(item, "authors", "author") or item.get("authors")
    names = (text(within(author, "text") or author) for author in listed(given))
    volume = text(item.get("volume"))
    return item | {
        "title": text(item.get("title")).removesuffix("."),
        "authors": [_NAMESAKE.sub("", name) for name in names],
        "url": item.get("ee") or item.get("url"),
        "volume": None if volume.startswith("abs/") else volume,  # A preprint's id.
        "arxiv": volume.removeprefix("abs/") if volume.startswith("abs/") else None,
        "issue": item.get("number"),
    }
