"""The facets. A new one is a row in `FACETS`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from papersearch.i18n import Message
from papersearch.papers import institutions
from papersearch.papers.names import name_key, name_of_person
from papersearch.papers.paper import PATH_SEPARATOR, Paper
from papersearch.papers.venues import tier_of

Clause = dict[str, Any]
Filters = Mapping[str, tuple[str, ...]]

#: The facets whose values may be inferred.
INFERRED = frozenset({"area", "subarea"})


@dataclass(frozen=True)
class Facet:
    name: str
    field: str
    size: int
    #: From a value as people write it to the term that the field holds.
    term: Callable[[str], str] = str
    order: Mapping[str, str] | None = None
    #: Whether the number of values grows with the number of papers.
    is_vast: bool = False
    #: A paper's values. The document holds them, and unless `mappings/fields.json` says more, as
    #: plain keywords.
    values: Callable[[Paper], object] = lambda paper: None
    label: str = ""
    #: The sidebar goes from the lowest to the highest. None for a facet that it does not show.
    place: int | None = None

    def counted_in(self, inferred: bool) -> str:
        """Its field, with or without the inferred values."""
        return f"{self.field}_or_inferred" if inferred and self.name in INFERRED else self.field


@dataclass(frozen=True)
class FacetValue:
    value: str | int
    count: int
    selected: bool


@dataclass(frozen=True)
class PersonValue(FacetValue):
    """`value` is the person's id."""

    name: str
    characters: str | None
    institution: str | None
    coauthors: tuple[str, ...]


_ROWS = (
    Facet("area", "area", 100, values=lambda p: p.record.area, label=Message("Area"), place=1),
    Facet("subarea", "subarea", 400, values=lambda p: p.record.area_path, label=Message("Subarea")),
    Facet("author", "author_keys", 20, term=name_key, is_vast=True,
          values=lambda p: list(map(name_key, p.record.authors)), label=Message("Author")),
    Facet("person", "people", 20, is_vast=True,
          values=lambda p: p.people, label=Message("Author"), place=8),
    Facet("institution", "institutions", 20, term=institutions.term_of,
          values=lambda p: list(map(institutions.key_of, institutions.of_paper(p.record))),
          label=Message("Institution"), place=9),
    Facet("venue", "venue", 50,
          values=lambda p: [at.venue for at in p.appearances if at.venue],
          label=Message("Venue"), place=3),
    Facet("year", "year.label", 100, order={"_key": "desc"},
          values=lambda p: [at.year for at in p.appearances if at.year],
          label=Message("Year"), place=2),
    Facet("tier", "tier", 3, term=str.lower,
          values=lambda p: tier_of(p.record.decision), label=Message("Tier"), place=4),
    Facet("category", "categories", 50,
          values=lambda p: p.record.categories, label=Message("Category"), place=5),
    Facet("code", "code", 1,
          values=lambda p: "yes" if p.record.code_url else None, label=Message("Code"), place=6),
)  # fmt: skip
FACETS = {facet.name: facet for facet in _ROWS}
#: After an area's name, this makes the subarea that stands for all of the area's papers.
WHOLE_AREA = f"{PATH_SEPARATOR}*"


def filter_clauses(
    filters: Filters, *, without: str | None = None, inferred: bool = False
) -> list[Clause]:
    """OR within a facet, AND across facets."""
    return [_among(name, terms_of(name, filters), inferred) for name in filters if name != without]


def _among(name: str, terms: list[str], inferred: bool) -> Clause:
    clause = {"terms": {FACETS[name].counted_in(inferred): terms}}
    areas = [term.removesuffix(WHOLE_AREA) for term in terms if term.endswith(WHOLE_AREA)]
    return {"bool": {"should": [clause, _among("area", areas, inferred)]}} if areas else clause


def terms_of(name: str, filters: Filters) -> list[str]:
    return [FACETS[name].term(value) for value in filters.get(name, ())]


def aggregations(
    filters: Filters,
    names: Iterable[str] = FACETS,
    *,
    few_match: bool = False,
    inferred: bool = False,
    as_tree: bool = False,
) -> dict[str, Clause]:
    """Each facet is counted under every filter but its own, so its siblings keep their counts.
    `few_match` is a guess that changes only the speed. `as_tree` makes subareas part of the
    area's own filter."""
    requested: dict[str, Clause] = {}
    for facet in map(FACETS.__getitem__, names):
        top: Clause = {"field": facet.counted_in(inferred), "size": facet.size}
        if facet.order:
            top["order"] = facet.order
        if few_match and facet.is_vast:
            # With anything to exclude, the engine keeps a count for each value that it meets,
            # rather than going through a table of every value in the index.
            top["exclude"] = [""]
        counts: Clause = {facet.name: {"terms": top}}
        if facet.name == "institution":
            counts["no_institution"] = {"filter": {"term": {"has_institution": False}}}
        if selected := terms_of(facet.name, filters):
            each = [_among(facet.name, [term], inferred) for term in selected]
            counts[f"{facet.name}_selected"] = {"filters": {"filters": each}}
        is_root = as_tree and facet.name == "area"
        rest = {name: own for name, own in filters.items() if not (is_root and name == "subarea")}
        if others := filter_clauses(rest, without=facet.name, inferred=inferred):
            counts = {
                f"{facet.name}_filtered": {"filter": {"bool": {"filter": others}}, "aggs": counts}
            }
        requested |= counts
    if keys := [*terms_of("author", filters), *map(name_of_person, filters.get("person", ()))]:
        rest = {name: own for name, own in filters.items() if name not in ("author", "person")}
        cut = [*filter_clauses(rest, inferred=inferred), {"term": {"authors_truncated": True}}]
        named = {"terms": {FACETS["author"].field: keys}}
        requested["cut_lists"] = {"filter": {"bool": {"filter": cut, "must_not": named}}}
    return requested


def apart(requested: Mapping[str, Clause]) -> list[dict[str, Clause]]:
    """`aggregations` in parts that take about as long as each other: each vast facet is one, after
    the part for all the rest."""
    parts: dict[str, dict[str, Clause]] = {"": {}}
    for key, counting in requested.items():
        facet = FACETS.get(key.partition("_")[0])
        parts.setdefault(facet.name if facet and facet.is_vast else "", {})[key] = counting
    return list(parts.values())


def read_counts(name: str, answer: Clause, filters: Filters) -> list[FacetValue]:
    """A facet's top terms, then any selected ones that fell outside the top."""
    answer, selected = answer.get(f"{name}_filtered", answer), terms_of(name, filters)
    counts = {str(bucket["key"]): bucket["doc_count"] for bucket in answer[name]["buckets"]}
    if selected:
        buckets = answer[f"{name}_selected"]["buckets"]
        counts |= {
            term: bucket["doc_count"] for term, bucket in zip(selected, buckets, strict=True)
        }
    return [
        FacetValue(int(term) if name == "year" else term, count, term in selected)
        for term, count in counts.items()
    ]


def without_institution(answer: Clause) -> int:
    counted = answer.get("institution_filtered", answer).get("no_institution", {})
    return int(counted.get("doc_count", 0))
