"""Finding authors by the start of their names, and spelling the names that facets count."""

import re

from papersearch.cluster import Cluster
from papersearch.folding import HAS_CJK
from papersearch.names import name_key, tidy_case
from papersearch.search import engine, facets
from papersearch.search.chinese.scripts import simplified
from papersearch.search.facets import Clause, FacetValue
from papersearch.search.names import pinyin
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
        sounds = pinyin.readings(plain) if pinyin.could_be_name(plain) else ()
        patterns = [f"{given} {family}" for family, given in sounds if (given + family).isalpha()]
        counting["include"] = "|".join([*patterns, f".*{_escaped(name_key(typed)[:6])}.*"])
    else:
        # Two short words keep the pattern well within what the engine will compile.
        words = [word[:14] for word in name_key(typed).split()[:2]]
        orders = (".*[ \\-]".join(map(_escaped, order)) for order in (words, words[::-1]))
        counting["include"] = f"(.*[ (\\-])?({'|'.join(dict.fromkeys(orders))}).*"
        starts = re.findall(r"[^ (-]+", " ".join(words))
        filters += [{"prefix": {"author_keys.words": start}} for start in starts]
        if sum(map(len, starts)) >= _TELLING:
            counting["execution_hint"] = "map"
    answer = engine.ask(
        cluster, query={"bool": {"filter": filters}}, aggs={"author": {"terms": counting}}, size=0
    )
    return facets.read_counts("author", answer["aggregations"], {})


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
