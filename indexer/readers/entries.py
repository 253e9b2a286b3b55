"""What readers yield, and the one place where raw values become a clean record."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from indexer.readers.source import COLOUR_CODE, UNDECODED, Source
from papersearch.folding import HAN, HAS_HAN
from papersearch.markup import plain
from papersearch.names import clean_authors, split_authors
from papersearch.paper import Record

MAX_TEXT = 200_000
MAX_LABEL = 500
MAX_AUTHORS = 10_000
FIRST_YEAR = 1450
AREA_DOT = re.compile(r"\s*(?:[·•・･‧∙⋅●▪‣»›→]|->)\s*")
_DOI = re.compile(r"10\.\d{4,9}/[^\s\"]+")
ARXIV_ID = re.compile(
    r"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv[:.]\s*|^)"
    r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?!\d)",
    re.IGNORECASE,
)
# The virtual sites give orals made-up ids such as "2025-Oral--12-ab", which lead nowhere.
OPENREVIEW_LINK = re.compile(r"openreview\.net/(?:forum|pdf)\?id=(?!\d{4}-\w+--)([\w-]+)")
_NO_ABSTRACT = re.compile(
    r"\W*(?:no abstract(?: is)?(?: available| provided| found)?|abstract (?:not |un)available"
    r"|not available|n/?a|none|null|nan|暂?无(?:摘要)?|)\W*",
    re.IGNORECASE,
)
_AND = re.compile("^and (?=[A-Z])")
_SET_APART = re.compile(r"[;；\n|]")


@dataclass(frozen=True, slots=True)
class Entry:
    """A record, and the line (or row, or item) where it starts."""

    line: int
    record: Record


@dataclass(frozen=True, slots=True)
class Problem:
    """A record that cannot be read. `unit` is what `line` counts."""

    line: int
    cause: str
    unit: str = "line"


@dataclass(frozen=True)
class Reader:
    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Entry | Problem]]
    #: What the reader's numbers count, where the format has no lines to speak of.
    unit: str = "line"


def make_entry(
    line: int,
    *,
    title: str | None = None,
    authors: str | Iterable[str] = (),
    authors_truncated: bool = False,
    abstract: str | None = None,
    area: str | None = None,
    subarea: str | None = None,
    venue: str | None = None,
    year: int | str | None = None,
    url: str | None = None,
    doi: str | None = None,
    keywords: str | Iterable[str] = (),
    decision: str | None = None,
    arxiv_id: str | None = None,
    openreview_id: str | None = None,
    source_id: str | None = None,
) -> Entry | Problem:
    """Clean raw values. `authors` and `keywords` may each be one line or a list."""
    title, abstract = _text(title and " ".join(title.split())), _text(abstract)
    if len(title or "") + len(abstract or "") > MAX_TEXT:
        return Problem(line, f"the title and abstract are over {MAX_TEXT:,} characters")
    if abstract and len(abstract) < 40 and _NO_ABSTRACT.fullmatch(abstract):
        abstract = None
    has_title = bool(title and plain(title))
    if not has_title and not (abstract and plain(abstract)):
        return Problem(line, "the record has neither a title nor an abstract")
    if not isinstance(authors, str):  # A source that split "A, B, and C" at its commas.
        authors = [_AND.sub("", name) if name[:1] == "a" else name for name in authors]
    names, cut = split_authors(authors) if isinstance(authors, str) else clean_authors(authors)
    if len(names) > MAX_AUTHORS:
        return Problem(line, f"the record has over {MAX_AUTHORS:,} authors")
    area, subarea, venue, decision = map(_label, (*_area(area, subarea), venue, decision))
    if any(len(label or "") > MAX_LABEL for label in (area, subarea, venue, *names)):
        return Problem(line, f"an author, area or venue is over {MAX_LABEL} characters long")
    url = _text(url)
    doi = _doi(doi) or _doi(url if url and "doi.org/" in url else None)
    words = _split_keywords(keywords) if isinstance(keywords, str) else keywords
    record = Record(
        title=title if has_title else None,
        authors=names,
        authors_truncated=authors_truncated or cut,
        abstract=abstract,
        area=area,
        subarea=subarea,
        venue=venue,
        year=read_year(year),
        url=url,
        doi=doi,
        keywords=tuple(dict.fromkeys(filter(None, map(_label, words)))),
        decision=decision,
        arxiv_id=_first_match(ARXIV_ID, arxiv_id, url, doi),
        openreview_id=_text(openreview_id) or _first_match(OPENREVIEW_LINK, url),
        source_id=_text(source_id),
    )
    texts = (title, abstract, area, subarea, venue, url, doi, decision, record.source_id)
    whole = "".join((*filter(None, texts), *names, *record.keywords, record.openreview_id or ""))
    if not whole.isascii() and UNDECODED.search(whole):
        return Problem(line, "some bytes do not fit the file's encoding; save it again as UTF-8")
    return Entry(line, record)


def read_year(value: int | str | None) -> int | None:
    """The year in a number or a date. An impossible year is no year."""
    found = re.search(r"(?<!\d)(\d{4})(?:[01]\d[0-3]\d)?(?!\d)", str(value or ""))
    year = int(found[1]) if found else 0
    return year if FIRST_YEAR <= year <= datetime.now(UTC).year + 10 else None


def _split_keywords(line: str) -> list[str]:
    """A comma divides only where nothing stronger does, since "Models, Linear" is one keyword."""
    if _SET_APART.search(line):
        return _SET_APART.split(line)
    if HAS_HAN.search(line) and not re.search("[,，、]", line):
        return re.split(rf"/|(?<=[{HAN}])\s+(?=[{HAN}])", line)
    return re.split("[,，、]", line)


def _text(value: str | None) -> str | None:
    if value and "\x1b" in value:
        value = COLOUR_CODE.sub("", value)
    return (value or "").replace("\0", "").strip() or None


def _label(value: str | None) -> str | None:
    return plain(value) or None if value else None


def _area(area: str | None, subarea: str | None) -> tuple[str | None, str | None]:
    """Either value may be a whole path, such as "Theory · Bandits" or "Theory->Bandits"."""
    parts = [
        part for value in (area, subarea) for part in AREA_DOT.split(value or "") if part.strip()
    ]
    if len(parts) > 2 and parts[0] == parts[1]:
        del parts[0]
    return (parts[0] if parts else None), " · ".join(parts[1:]) or None


def _doi(value: str | None) -> str | None:
    found = _DOI.search(value.replace("\\_", "_").replace("%2F", "/")) if value else None
    return found[0].rstrip(".,;") if found else None


def _first_match(pattern: re.Pattern[str], *values: str | None) -> str | None:
    matches = (pattern.search(value.strip()) for value in values if value)
    return next((match[1] for match in matches if match), None)
