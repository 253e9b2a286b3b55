"""The author box: names or people by their first letters, as the engine counts them.

A person's id begins with their name's key, so both are sought in the same way.
"""

import re

from papersearch import engine
from papersearch.db import Store
from papersearch.engine.cluster import Cluster
from papersearch.folding import HAS_CJK
from papersearch.papers import library, people
from papersearch.papers.names import name_key, name_of_person, name_words, tidy_case
from papersearch.search import facets
from papersearch.search.chinese.scripts import simplified
from papersearch.search.facets import FACETS, Clause, FacetValue, PersonValue
from papersearch.search.names import pinyin
from papersearch.search.names.forms import indexed_forms, typed_forms

#: With this many letters typed, few enough papers are left for their authors to be read one by
#: one. With fewer, it is quicker to go through the index's list of all names.
_TELLING = 3


def starting_with(
    cluster: Cluster, facet: str, typed: str, size: int, among: Clause | None = None
) -> list[FacetValue]:
    """The facet's terms whose words start as the typed ones do, counted in some papers."""
    counting: Clause = {"field": FACETS[facet].field, "size": size}
    filters = [among] if among else []
    if HAS_CJK.search(typed):
        sounds = pinyin.begun(simplified(typed).replace(" ", ""))[:4]
        patterns = [f"{_loosely(given)}.*[ _]{_loosely(family)}(~.*)?" for family, given in sounds]
        counting["include"] = "|".join([*patterns, f".*{_loosely(name_key(typed)[:6])}.*"])
    else:
        # Two short words keep the pattern well within what the engine will compile.
        words = [word[:14] for word in name_key(typed).split()]
        words = [*words[:1], *words[1:][-1:]]
        orders = (".*[ _\\-]".join(map(_loosely, order)) for order in (words, words[::-1]))
        counting["include"] = f"(.*[ _(\\-])?({'|'.join(dict.fromkeys(orders))}).*"
        starts = re.findall(r"[^ (-]+", " ".join(words))
        filters += [{"prefix": {"author_words": start}} for start in starts]
        if sum(map(len, starts)) >= _TELLING:
            counting["execution_hint"] = "map"
    found = counted(cluster, {"bool": {"filter": filters}}, counting)
    return list(dict.fromkeys([*_named(cluster, facet, typed, among), *found]))[:size]


def counted(cluster: Cluster, query: Clause, counting: Clause) -> list[FacetValue]:
    answer = engine.ask(cluster, query=query, aggs={"names": {"terms": counting}}, size=0)
    return facets.read_counts("names", answer["aggregations"], {})


def labelled(store: Store, facet: str, values: list[FacetValue]) -> list[FacetValue]:
    """Facets count folded names and ids. Give each its best spelling, or its person."""
    terms = [str(value.value) for value in values]
    if facet == "person":
        found = people.described(store, terms) if terms else {}
        return [
            PersonValue(
                one.id,
                v.count,
                v.selected,
                one.name,
                one.characters,
                one.institution,
                one.coauthors,
            )
            for v, one in zip(values, map(found.__getitem__, terms), strict=True)
        ]
    if facet not in ("author", "institution"):
        return values
    mark = "@" * (facet == "institution")
    names = library.best_spellings(store, [mark + term for term in terms])
    return [
        FacetValue(names.get(mark + term) or tidy_case(term), value.count, value.selected)
        for term, value in zip(terms, values, strict=True)
    ]


def _named(cluster: Cluster, facet: str, typed: str, among: Clause | None) -> list[FacetValue]:
    """The authors whom the main search finds, if a whole name has been typed."""
    is_chinese = pinyin.could_be_name(simplified(typed).replace(" ", ""))
    if not (is_chinese or (len(name_words(typed)) > 1 and not HAS_CJK.search(typed))):
        return []
    forms = typed_forms(typed[:100])
    query = {"bool": {"filter": [{"terms": {"author_forms": forms}}, *([among] if among else [])]}}
    counting = {"field": FACETS[facet].field, "size": 2000, "execution_hint": "map"}
    found = counted(cluster, query, counting)
    return [
        v for v in found if not set(forms).isdisjoint(indexed_forms(name_of_person(str(v.value))))
    ]


def _loosely(text: str) -> str:
    """A pattern for `text` that allows ö where it has oe, and a hyphen after a first syllable."""
    letters = re.findall(r"[aou]e|.", text)
    patterns = (f"{one}?" if len(one) == 2 else re.sub(r"(\W)", r"\\\1", one) for one in letters)
    return "".join("\\-?" * (1 < at < 7) + pattern for at, pattern in enumerate(patterns))
