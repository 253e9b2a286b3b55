"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator

from indexer.readers.bibtex.blocks import Block, blocks
from indexer.readers.bibtex.text import decoded, names
from indexer.readers.entries import Entry, Problem, Reader
from indexer.readers.source import Source
from indexer.readers.values import Value, entry_from
from indexer.readers.wrapping import unwrapped

_ENTRY = re.compile(r"^[ \t]*@[A-Za-z]+[ \t]*[{(]", re.MULTILINE)
_VENUES = ("shortname", "journal", "journaltitle", "booktitle", "eventtitle", "venue")


def recognises(source: Source) -> bool:
    """Entries, with little but comments before them. A listing may quote an entry or two."""
    first = _ENTRY.search(source.head)
    if not first:
        return False
    before = re.sub(r"(?m)^[ \t]*%.*", "", source.head[: first.start()])
    return len(before.strip()) < 300 or len(before) < first.start() / 2 + len(source.head) / 10


def read(source: Source) -> Iterator[Entry | Problem]:
    found = list(blocks(source.text()))
    parents = {block.key.lower(): block.fields for block in found if isinstance(block, Block)}
    volume: dict[str, str] = {}
    for block in found:
        if isinstance(block, Problem):
            yield block
        elif block.kind == "proceedings" and "title" not in block.fields:
            # PMLR opens a volume's file so, and its papers name no venue or year themselves.
            volume = block.fields
        elif block.kind not in ("xdata", "set", "control", "ieeetranbstctl"):
            own = {name: value for name, value in block.fields.items() if value.strip()}
            key = own.get("crossref") or own.get("xdata") or ""
            parent = parents.get(key.lower(), volume if block.kind == "inproceedings" else {})
            yield _entry(block, _inherited(own, parent) | own)


def _inherited(own: dict[str, str], parent: dict[str, str]) -> dict[str, str]:
    """Only where and when. A volume's DOI or abstract would make all its papers one."""
    inherited = {}
    if not any(name in own for name in _VENUES):
        venues = (parent[name] for name in (*_VENUES, "title") if name in parent)
        inherited["booktitle"] = next(venues, "")
    if "date" not in own:
        inherited["year"] = parent.get("year") or parent.get("date", "")
    return inherited


def _entry(block: Block, fields: dict[str, str]) -> Entry | Problem:
    def texts(*keys: str) -> list[Value]:
        return [decoded(fields[key]) for key in keys if fields.get(key)]

    def verbatim(*keys: str) -> list[Value]:
        values = (fields[key].replace("\\url", "") for key in keys if key in fields)
        return [re.sub(r"\\(?=[_%&#~])|[{}\s]", "", value) for value in values]

    archive = (fields.get("archiveprefix") or fields.get("eprinttype") or "").lower()
    eprint = verbatim("eprint") if archive in ("", "arxiv") else []
    remarks = " ".join(fields.get(key, "") for key in ("note", "volume", "howpublished"))
    cited = re.findall(r"(?:arxiv:\s*|^\s*abs/)(\S+)", remarks, re.IGNORECASE)
    is_preprint = archive == "arxiv" or fields.get("publisher") == "arXiv"
    title = ": ".join(decoded(fields[key]) for key in ("title", "subtitle") if key in fields)
    return entry_from(
        block.line,
        {
            "title": [title],
            "authors": [names(fields.get("author", ""))],
            "abstract": [unwrapped(fields.get("abstract", "").split("\n"))],
            "venue": texts(*_VENUES) + ["arXiv"] * is_preprint,
            "year": texts("year", "date"),
            "url": verbatim("url", "howpublished", "ee", "pdf"),
            "doi": verbatim("doi"),
            "keywords": texts("keywords", "keyword", "author_keywords"),
            "arxiv_id": [*eprint, *verbatim("arxiv", "arxivid"), *cited],
            "openreview_id": verbatim("openreview"),
            "source_id": [block.key],
            **{field: texts(field) for field in ("area", "subarea", "decision")},
        },
    )


READER = Reader("BibTeX", recognises, read)
