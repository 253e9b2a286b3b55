"""A paper as the engine holds it. The fields are declared in `mappings/fields.json`."""

from typing import Any

from papersearch.folding import folded_words
from papersearch.markup import plain
from papersearch.names import name_key, tidy_case
from papersearch.paper import Paper
from papersearch.search.name_forms import indexed_forms
from papersearch.search.scripts import simplified

#: Raise this when the same paper would give a different document; indexes are then rebuilt.
VERSION = 2
#: The fields that `from_document` reads.
SOURCE_FIELDS = ["id", "heading", "abstract", "details"]


def to_document(paper: Paper, position: int) -> dict[str, Any]:
    record = paper.record
    abstract = simplified(plain(record.abstract)) if record.abstract else None
    details = {key: value for key, value in paper.to_json().items() if value is not None}
    # The searched text is not stored a second time, unless it differs from the source's.
    searched = {"id": paper.id, "heading": simplified(paper.heading), "abstract": abstract}
    details = {key: value for key, value in details.items() if value != searched.get(key)}
    return {
        **searched,
        "position": position,
        "heading_order": " ".join(folded_words(paper.heading[:80])),
        "has_title": record.title is not None,
        "keywords": [simplified(keyword) for keyword in record.keywords],
        "authors": [tidy_case(name) for name in record.authors],
        "author_keys": [name_key(name) for name in record.authors],
        "author_forms": [form for name in record.authors for form in indexed_forms(name)],
        "authors_truncated": record.authors_truncated,
        "area": record.area,
        "subarea": record.area_path,
        "venue": [at.venue for at in paper.appearances if at.venue],
        "year": [at.year for at in paper.appearances if at.year],
        "decision": record.decision,
        "details": details,
    }


def from_document(source: dict[str, Any]) -> Paper:
    return Paper.from_json(source | source["details"])
