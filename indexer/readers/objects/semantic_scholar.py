"""Papers from Semantic Scholar's API."""

from typing import Any

from indexer.readers.objects.general import listed, text, within
from indexer.readers.source import Source

_FOLDED_IN = ("externalIds", "journal", "openAccessPdf")


def recognises(item: dict[str, Any]) -> bool:
    return "paperId" in item or "externalIds" in item


def rewritten(item: dict[str, Any], source: Source) -> dict[str, Any]:
    ids, journal = item.get("externalIds"), item.get("journal")
    volume = text(within(journal, "volume"))
    # A paper at a conference is listed as a journal article too.
    kinds = sorted(map(text, listed(item.get("publicationTypes"))), key="Conference".__ne__)
    rest = {key: value for key, value in item.items() if key not in _FOLDED_IN}
    return rest | {
        "doi": within(ids, "DOI") or item.get("doi"),
        "arxiv": within(ids, "ArXiv"),
        "journal": within(journal, "name") if isinstance(journal, dict) else journal,
        "volume": None if volume.startswith("abs/") else volume,  # A preprint's id.
        "pages": within(journal, "pages"),
        "pdf_url": within(item, "openAccessPdf", "url"),
        "publicationTypes": kinds,
    }
