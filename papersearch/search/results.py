"""What a search returns."""

from dataclasses import asdict, dataclass
from typing import Any

from papersearch.markup.render import Range
from papersearch.paper import Paper
from papersearch.search.facets import FacetValue


@dataclass(frozen=True)
class Hit:
    """The marks are offsets into the plain heading and the plain abstract."""

    paper: Paper
    heading_marks: tuple[Range, ...] = ()
    abstract_marks: tuple[Range, ...] = ()
    matched_authors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Results:
    total: int
    hits: tuple[Hit, ...]
    facets: dict[str, list[FacetValue]]
    relaxed: bool = False
    #: With an author filter on: the other papers whose cut lists could hide that author.
    cut_lists: int = 0

    def to_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "relaxed": self.relaxed,
            "hits": [
                hit.paper.to_json()
                | {"highlights": {"heading": hit.heading_marks, "abstract": hit.abstract_marks}}
                for hit in self.hits
            ],
            "facets": {name: list(map(asdict, values)) for name, values in self.facets.items()},
            "cut_lists": self.cut_lists,
        }
