"""Makes an entry from loosely filled fields, choosing among the values offered for each."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence

from indexer.readers import venues
from indexer.readers.entries import ARXIV_ID, OPENREVIEW_LINK, Entry, Problem, make_entry, read_year
from indexer.readers.people import names_in

#: Text as it was written, or a list that is already split.
Value = str | list[str]
#: The values offered for each field, best first.
Offers = Mapping[str, Sequence[Value]]

# How spreadsheets, R and pandas write an empty cell.
_MISSING = frozenset({"", "-", "—", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"})
_NO_VALUE = _MISSING | {"None", "none", "无", "暂无"}
_LINK = re.compile(
    r"(?:https?|ftp)://\S+|(?:www\.|(?:doi|arxiv|openreview)\.(?:org|net)/)\S+", re.I
)
_BARE_ID = re.compile(r"[\w-]+")
_TRUE = frozenset({"true", "yes", "y", "t", "1", "是"})


def entry_from(line: int, offers: Offers) -> Entry | Problem:
    texts: dict[str, list[str]] = {}
    lists: dict[str, Value] = {}
    for field, values in offers.items():
        missing = _MISSING if field == "title" else _NO_VALUE
        for value in values:
            if isinstance(value, str) and (value := value.strip()) in missing:
                continue
            if field in ("authors", "keywords"):
                if value and field not in lists:
                    lists[field] = _unprinted(value)
            elif value:
                texts.setdefault(field, []).append(value if isinstance(value, str) else value[0])
    first = {field: values[0] for field, values in texts.items()}
    links = texts.get("url", [])
    venue, year = venues.from_name(first["venue"]) if "venue" in first else (None, None)
    year = next(filter(None, map(read_year, texts.get("year", ()))), year)
    for link in () if venue and year else links:
        linked_venue, linked_year = venues.from_link(link)
        venue, year = venue or linked_venue, year or linked_year
    authors = lists.get("authors", [])
    dois = [*texts.get("doi", ()), *(link for link in links if re.match(r"10\.|.*doi\.org/", link))]
    arxiv_ids = [*texts.get("arxiv_id", ()), *links, *dois, *texts.get("venue", ())]
    return make_entry(
        line,
        title=first.get("title"),
        authors=names_in(authors) if isinstance(authors, str) else authors,
        authors_truncated=first.get("authors_truncated", "").lower() in _TRUE,
        abstract=first.get("abstract"),
        area=first.get("area"),
        subarea=first.get("subarea"),
        venue=venue,
        year=year,
        url=_url(links),
        doi=next((doi for doi in dois if "10." in doi), None),
        keywords=lists.get("keywords", ()),
        decision=first.get("decision"),
        arxiv_id=next(filter(ARXIV_ID.search, arxiv_ids), None),
        openreview_id=_openreview_id(first.get("openreview_id", ""), links),
        source_id=first.get("source_id"),
    )


def _unprinted(value: Value) -> Value:
    """A list that a script printed into a cell, as "['a', 'b']", is a list again."""
    if isinstance(value, str) and re.match(r"""\[\s*(?:['"]|\]$)""", value) and len(value) < 1e5:
        try:
            with warnings.catch_warnings(action="ignore"):  # TeX makes for unknown escapes.
                items = ast.literal_eval(value)
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            return value
        if isinstance(items, list) and all(isinstance(item, str) for item in items):
            return items
    return value


def _url(links: Sequence[str]) -> str | None:
    for link in links:
        if found := _LINK.search(link):
            url = link if found.start() == 0 and "://" not in link[found.end() :] else found[0]
            if found.start() and link.endswith((")", ">", "}")):
                url = url[:-1]
            return url.rstrip(";") if "://" in url else f"https://{url}"
    return None


def _openreview_id(given: str, links: Sequence[str]) -> str | None:
    if _BARE_ID.fullmatch(given):
        return given
    return next((found[1] for found in map(OPENREVIEW_LINK.search, (given, *links)) if found), None)
