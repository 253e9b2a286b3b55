"""Whether two records are one paper. `docs/merging.md` states these rules for users."""

import re
from dataclasses import dataclass
from enum import IntEnum

from indexer.merging.profile import Profile

#: Shares of word pairs that two abstracts have in common.
REVISED = 0.6
CLOSE = 0.8
VERBATIM = 0.95
RELATED = 0.35
UNRELATED = 0.08
#: A shorter abstract must match exactly.
LONG_ENOUGH = 20

_NUMBER = re.compile(
    r"\d+|plus|\b(?:[ivx]{1,4}|first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th|one|two|three"
    r"|[一二三四五上中下])\b"
)


class Kind(IntEnum):
    UNRELATED = 0
    DOUBTFUL = 1
    #: Doubtful, and no third record may bring the two together.
    CONFLICTING = 2
    SAME = 3


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    #: What the records share: "identifier", "title", "abstract" or "authors".
    reason: str = ""
    strength: float = 0


_NOTHING = Verdict(Kind.UNRELATED)


def compare(a: Profile, b: Profile) -> Verdict:
    agree = authors_agree(a, b)
    equal = [a.identifiers[k] == b.identifiers[k] for k in a.identifiers if k in b.identifiers]
    if any(equal):
        # Some exports give every chapter the DOI of the whole book.
        titles_differ = a.title and b.title and _title_overlap(a, b) < 0.5
        unlike = titles_differ and not agree and likeness(a, b) < RELATED
        return Verdict(Kind.CONFLICTING if unlike else Kind.SAME, "identifier", 3)
    verdict = _by_content(a, b, agree) if agree is not False else _NOTHING
    # A workshop and a conference each give the same paper an OpenReview id of their own.
    contested = (a.identifiers.keys() & b.identifiers.keys()) - {"OpenReview id"}
    if contested and verdict.kind is not Kind.UNRELATED:
        return Verdict(Kind.CONFLICTING, verdict.reason)
    return verdict


def _by_content(a: Profile, b: Profile, agree: bool | None) -> Verdict:
    alike = likeness(a, b)
    if a.title and a.title == b.title:
        return Verdict(_under_one_title(a, b, agree, alike), "title", 2 + alike)
    if alike >= RELATED:
        return Verdict(_by_abstract(a, b, agree, alike), "abstract", alike)
    if agree and a.title and b.title and not (a.abstract and b.abstract):
        nearly = _title_overlap(a, b) > 0.8 and not _numbered_apart(a, b)
        return Verdict(Kind.DOUBTFUL, "title") if nearly else _NOTHING
    return Verdict(Kind.DOUBTFUL, "authors") if agree and complementary(a, b) else _NOTHING


def _under_one_title(a: Profile, b: Profile, agree: bool | None, alike: float) -> Kind:
    both_abstracts = a.abstract and b.abstract
    if agree is None:
        if alike >= REVISED:
            return Kind.SAME
        return Kind.UNRELATED if both_abstracts and alike < UNRELATED else Kind.DOUBTFUL
    first, second = a.record, b.record
    if first.year and second.year and first.year != second.year:
        # A team may use one title for a report or a tutorial year after year.
        one_series = bool(first.venue) and first.venue == second.venue
        if one_series and alike < CLOSE:
            return Kind.CONFLICTING
        if both_abstracts and alike < UNRELATED:
            return Kind.CONFLICTING
    return Kind.SAME


def _by_abstract(a: Profile, b: Profile, agree: bool | None, alike: float) -> Kind:
    if a.record.title and b.record.title and a.title_words != b.title_words:
        # A retitled paper, or two that a team wrote from one template?
        long_enough = min(len(a.abstract), len(b.abstract)) >= LONG_ENOUGH
        siblings = _numbered_apart(a, b) or _listed_side_by_side(a, b) or not long_enough
        if agree and not siblings and _retitled(a, b, alike):
            return Kind.SAME
        return Kind.CONFLICTING if alike >= REVISED and long_enough else Kind.UNRELATED
    return Kind.SAME if agree and alike >= REVISED else Kind.DOUBTFUL


def _retitled(a: Profile, b: Profile, alike: float) -> bool:
    """Teams reuse most of an abstract for their next paper, so a new title needs more proof."""
    first, second = set(a.title_words), set(b.title_words)
    if first <= second or second <= first:
        return alike >= CLOSE
    same_team = (
        len(a.authors) == len(b.authors) or a.record.authors_truncated or b.record.authors_truncated
    )
    unchanged = alike == 1 or (alike >= VERBATIM and _title_overlap(a, b) >= 0.5)
    return unchanged and same_team and _one_person(a.authors[0], b.authors[0])


def complementary(a: Profile, b: Profile) -> bool:
    """Whether one has only a title and the other only an abstract, so nothing can be compared."""
    if a.record.area and b.record.area not in (None, a.record.area):
        return False
    return any(
        x.title and not x.abstract and y.abstract and not y.record.title
        for x, y in ((a, b), (b, a))
    )


def likeness(a: Profile, b: Profile) -> float:
    """From 0 to 1. An abstract that was cut short is still much like the whole."""
    if not a.abstract or not b.abstract:
        return 0
    if "".join(a.abstract) == "".join(b.abstract):
        return 1
    if min(len(a.abstract), len(b.abstract)) < LONG_ENOUGH:
        return 0
    shared = len(a.word_pairs & b.word_pairs)
    sizes = len(a.word_pairs), len(b.word_pairs)
    return min(0.99, max(2 * shared / sum(sizes), 0.75 * shared / min(sizes)))


def authors_agree(a: Profile, b: Profile) -> bool | None:
    """None if either names nobody. A cut list agrees with any list that it starts."""
    if not a.authors or not b.authors:
        return None
    if a.authors == b.authors:
        return True
    few, many = sorted((a, b), key=lambda profile: len(profile.authors))
    compared = many.authors[:200]
    if few.record.authors_truncated:
        compared = compared[: len(few.authors) + len(few.authors) // 3]
    listed = few.authors[:200]
    found = sum(any(_one_person(name, other) for other in compared) for name in listed)
    # Between versions, a paper gains an author or two.
    return found >= 0.75 * len(listed) and found >= 0.5 * len(compared)


def _one_person(a: list[str], b: list[str]) -> bool:
    """In either order, with or without middle names, and with initials for given names."""
    if "".join(a) in ("".join(b), b[-1] + "".join(b[:-1])) or sorted(a) == sorted(b):
        return True
    if len(a) < 2 or len(b) < 2 or a[-1] != b[-1]:
        return False
    short, long = sorted((a[0], b[0]), key=len)
    return short == long or (len(short) == 1 and long.startswith(short))


def _title_overlap(a: Profile, b: Profile) -> float:
    first, second = set(a.title_words), set(b.title_words)
    return 2 * len(first & second) / (len(first) + len(second))


def _numbered_apart(a: Profile, b: Profile) -> bool:
    """As in "Part I" and "Part II", or "Task 3" and "Task 5"."""
    first, second = (set(_NUMBER.findall(" ".join(x.title_words))) for x in (a, b))
    return first != second


def _listed_side_by_side(a: Profile, b: Profile) -> bool:
    """Whether one volume has them as two entries."""
    first, second = a.record, b.record
    if (first.venue, first.year) != (second.venue, second.year):
        return False
    names = ((first.source_id, second.source_id), (first.url, second.url))
    return any(one and other and one != other for one, other in names)
