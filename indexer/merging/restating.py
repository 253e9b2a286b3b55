"""Recognises a record that is imported again, when it has too little text to be sure of."""

from indexer.merging.profile import Profile
from indexer.merging.similarity import VERBATIM, differ, likeness, numbered_apart
from papersearch.folding import HAS_CJK

#: A title of this many words is unlikely to be another paper's too.
DISTINCTIVE = 4

_PLACE = ("venue", "year")
_FACTS = ("url", "source_id", "volume", "issue", "pages")


def restates(a: Profile, b: Profile, agree: bool | None, anywhere: bool) -> bool:
    """Whether they read as one row of a table, imported again with more columns."""
    facts = _FACTS if anywhere else _FACTS + _PLACE
    if differ(a, b, facts):
        return False
    one, other = ("".join((x.record.abstract or "").split()) for x in (a, b))
    if one and other and one != other and likeness(a, b) < VERBATIM:
        return False
    given = [{name for name in facts if getattr(x.record, name)} for x in (a, b)]
    alike_in_authors = bool(a.record.authors) == bool(b.record.authors)
    if a.titles & b.titles:
        words = len(a.title_words) // (2 if HAS_CJK.match(a.title) else 1)
        return alike_in_authors or words >= DISTINCTIVE or bool(given[0] & given[1])
    if a.title and b.title:
        has_subtitle = a.title == b.main_title or b.title == a.main_title
        is_dated_alike = anywhere or a.record.year == b.record.year
        return bool(agree) and has_subtitle and is_dated_alike and not numbered_apart(a, b)
    # With no title, or one like "Preface", one must say all that the other does.
    return (
        a.title_words == b.title_words
        and alike_in_authors
        and bool(one) == bool(other)
        and (given[0] <= given[1] or given[1] <= given[0])
        and not differ(a, b, ("area", "subarea"))
    )
