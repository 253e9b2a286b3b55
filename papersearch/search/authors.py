"""Finding authors by the start of their names, and spelling the names that facets count."""

import re

from papersearch.folding import HAS_CJK
from papersearch.names import name_key, tidy_case
from papersearch.search import pinyin
from papersearch.search.facets import Clause, FacetValue
from papersearch.search.scripts import simplified
from papersearch.store import Store, spellings


def starting_with(typed: str, size: int) -> Clause:
    """An aggregation of the authors whose name has words that start as the typed ones do."""
    # Two short words keep the pattern well within what the engine will compile.
    words = [_escaped(word[:14]) for word in name_key(typed).split()[:2]]
    if HAS_CJK.search(typed):
        plain = simplified(typed).replace(" ", "")[:4]
        sounds = pinyin.readings(plain) if pinyin.could_be_name(plain) else ()
        patterns = [f"{given} {family}" for family, given in sounds if (given + family).isalpha()]
        patterns.append(f".*{_escaped(name_key(typed)[:6])}.*")
    else:
        orders = dict.fromkeys(".*[ \\-]".join(order) for order in (words, words[::-1]))
        patterns = [f"(.*[ (\\-])?({'|'.join(orders)}).*"]
    return {"terms": {"field": "author_keys", "size": size, "include": "|".join(patterns)}}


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
