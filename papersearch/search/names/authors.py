"""Finding authors by the start of their names, and spelling the names that facets count."""

import re

from papersearch.cluster import Cluster
from papersearch.folding import HAS_CJK
from papersearch.names import name_key, name_words, tidy_case
from papersearch.search import engine, facets
from papersearch.search.chinese.scripts import simplified
from papersearch.search.facets import Clause, FacetValue
from papersearch.search.names import pinyin
from papersearch.search.names.forms import indexed_forms, typed_forms
from papersearch.store import Store, spellings

#: With this many letters typed, few enough papers are left for their authors to be read one by
#: one. With fewer, it is quicker to go through the index's list of all names.
_TELLING = 3


def starting_with(
    cluster: Cluster, typed: str, size: int, among: Clause | None = None
) -> list[FacetValue]:
    """The folded names with words that start as the typed ones do, counted in some papers."""
    counting: Clause = {"field": "author_keys", "size": size}
    filters = [among] if among else []
    if HAS_CJK.search(typed):
        plain = simplified(typed).replace(" ", "")[:4]
        sounds = [sound for sound in pinyin.surname_readings(plain) if sound.isalpha()]
        patterns = [f".* {family}" for family in sounds]
        counting["include"] = "|".join([*patterns, f".*{_escaped(name_key(typed)[:6])}.*"])
    else:
        # Two short words keep the pattern well within what the engine will compile.
        words = [word[:14] for word in name_key(typed).split()]
        words = [*words[:1], *words[1:][-1:]]
        orders = (".*[ \\-]".join(map(_escaped, order)) for order in (words, words[::-1]))
        counting["include"] = f"(.*[ (\\-])?({'|'.join(dict.fromkeys(orders))}).*"
        starts = re.findall(r"[^ (-]+", " ".join(words))
        filters += [{"prefix": {"author_keys.words": start}} for start in starts]
        if sum(map(len, starts)) >= _TELLING:
            counting["execution_hint"] = "map"
    answer = engine.ask(
        cluster, query={"bool": {"filter": filters}}, aggs={"author": {"terms": counting}}, size=0
    )
    found = facets.read_counts("author", answer["aggregations"], {})
    return list(dict.fromkeys([*_named(cluster, typed, among), *found]))[:size]


def _named(cluster: Cluster, typed: str, among: Clause | None) -> list[FacetValue]:
    """The authors whom the main search finds, if a whole name has been typed."""
    forms = typed_forms(typed[:100])
    if len(name_words(typed)) < 2 and not HAS_CJK.search(typed):
        return []
    query = {"bool": {"filter": [{"terms": {"author_forms": forms}}, *([among] if among else [])]}}
    counting = {"field": "author_keys", "size": 500, "execution_hint": "map"}
    keys = engine.ask(cluster, query=query, aggs={"author": {"terms": counting}}, size=0)
    found = facets.read_counts("author", keys["aggregations"], {})
    return [one for one in found if not set(forms).isdisjoint(indexed_forms(str(one.value)))]


def _escaped(text: str) -> str:
    return re.sub(r"(\W)", r"\\\1", text)


def spelt(store: Store, values: list[FacetValue]) -> list[FacetValue]:
    """The author facet counts folded names; give each its best spelling."""
    keys = [str(value.value) for value in values]
    names = spellings.best(store, keys)
    return [
        FacetValue(names.get(key) or tidy_case(key), value.count, value.selected)
        for key, value in zip(keys, values, strict=True)
    ]
