"""CSL-JSON, as Zotero, Pandoc and Crossref write it."""

import re
from typing import Any

from indexer.readers.objects.general import listed, text, within
from indexer.readers.source import Source

_FOLDED_IN = ("subtitle", "subject", "published", "collection-title")


def recognises(item: dict[str, Any]) -> bool:
    if "DOI" in item and isinstance(item.get("title"), list):  # Crossref, with `select`.
        return True
    return "type" in item and (
        isinstance(item.get("issued"), dict) or "container-title" in item or "citation-key" in item
    )


def rewritten(item: dict[str, Any], source: Source) -> dict[str, Any]:
    # Zotero keeps a preprint's id in `number`, and what fits no field in `note`.
    remarks = f"{text(item.get('number'))} {text(item.get('note'))}"
    arxiv = re.search(r"arxiv:\s*(\S+)", remarks, re.IGNORECASE)
    doi = re.search(r"DOI:\s*(\S+)", remarks)
    venue = item.get("container-title") or item.get("event-title") or item.get("event")
    dates = (_date(item.get(key)) for key in ("issued", "published", "published-online"))
    links = listed(item.get("link"))
    pdfs = (link for link in links if within(link, "content-type") == "application/pdf")
    rest = {key: value for key, value in item.items() if key not in _FOLDED_IN}
    return rest | {
        "title": _title(item),
        "container-title": venue or (arxiv and "arXiv"),
        "issued": next(filter(None, dates), None),
        "arxiv": arxiv and arxiv[1],
        "DOI": item.get("DOI") or (doi and doi[1]),
        # In CSL, an "article" is what no journal has published.
        "type": "preprint" if item.get("type") == "article" else item.get("type"),
        "categories": item.get("categories") or item.get("subject"),
        "series": item.get("collection-title"),
        "pdf_url": within(next(pdfs, None), "URL"),
        "source": None,  # The catalogue that the item came from, not its venue.
    }


def _title(item: dict[str, Any]) -> Any:
    title, subtitle = (text(next(iter(listed(item.get(key))), "")) for key in ("title", "subtitle"))
    # Some magazines put a sentence that sums the article up in the subtitle's place.
    if not title or not subtitle or subtitle.endswith(".") or subtitle.lower() in title.lower():
        return item.get("title")
    return f"{title}{'' if title.endswith(tuple(':?!')) else ':'} {subtitle}"


def _date(date: Any) -> str | None:
    if isinstance(date, dict):
        date = date.get("date-parts") or date.get("raw") or date.get("literal")
    while isinstance(date, list) and date and isinstance(date[0], list):
        date = date[0]
    parts = (part for part in listed(date)[:3] if isinstance(part, str | int | float))
    return "-".join(str(part).removesuffix(".0") for part in parts) or None
