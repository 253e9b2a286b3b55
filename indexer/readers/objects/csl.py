"""CSL-JSON, as Zotero, Pandoc and Crossref write it."""

import re
from typing import Any

from indexer.readers.objects.general import text
from indexer.readers.source import Source


def recognises(item: dict[str, Any]) -> bool:
    return "type" in item and (
        isinstance(item.get("issued"), dict) or "container-title" in item or "citation-key" in item
    )


def rewritten(item: dict[str, Any], source: Source) -> dict[str, Any]:
    # Zotero keeps a preprint's id in `number`, and what fits no field in `note`.
    remarks = f"{text(item.get('number'))} {text(item.get('note'))}"
    arxiv = re.search(r"arxiv:\s*(\S+)", remarks, re.IGNORECASE)
    doi = re.search(r"DOI:\s*(\S+)", remarks)
    venue = item.get("container-title") or item.get("event-title") or item.get("event")
    return item | {
        "container-title": venue or (arxiv and "arXiv"),
        "issued": _date(item.get("issued")),
        "arxiv": arxiv and arxiv[1],
        "DOI": item.get("DOI") or (doi and doi[1]),
        "source": None,  # The catalogue that the item came from, not its venue.
    }


def _date(date: Any) -> str | None:
    if isinstance(date, dict):
        date = date.get("date-parts") or date.get("raw") or date.get("literal")
    while isinstance(date, list) and date:
        date = date[0]
    return str(date) if isinstance(date, str | int | float) else None
