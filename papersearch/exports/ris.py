"""RIS, for Zotero, EndNote and Mendeley."""

from papersearch.exports.citing import family_first, kind_of
from papersearch.exports.format import Format, Marks, one_line
from papersearch.paper import Paper

_TYPES = {"conference": "CPAPER", "journal": "JOUR", "other": "GEN"}


def entry(paper: Paper, marks: Marks | None) -> str:
    record = paper.record
    fields = [
        ("TY", _TYPES[kind_of(record)]),
        ("ID", paper.id),
        ("TI", record.title),
        *(("AU", _name(name)) for name in record.authors),
        ("AU", "et al." if record.authors_truncated else None),
        ("T2", record.venue),
        ("PY", str(record.year or "")),
        ("DO", record.doi),
        ("UR", record.url),
        *(("KW", keyword) for keyword in record.keywords),
        ("N1", None if record.title else f"No title. From the abstract: {paper.heading}"),
        ("AB", record.abstract),
    ]
    lines = (f"{tag}  - {one_line(value)}\r\n" for tag, value in fields if value)
    return "".join(lines) + "ER  - \r\n\r\n"


def _name(name: str) -> str:
    """RIS puts a suffix last, where BibTeX puts it second."""
    family, *rest = family_first(name).split(", ")
    return ", ".join([family, *reversed(rest)])


FORMAT = Format("RIS", "ris", "application/x-research-info-systems", entry)
