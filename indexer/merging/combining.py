"""The best value of each field among a paper's records."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from indexer.merging.profile import Profile
from papersearch.citation import Name
from papersearch.names import name_key
from papersearch.paper import PUBLICATION, Appearance, Paper, Record

_PROVISIONAL = re.compile(r"workshop|arxiv|corr\b|preprint|rxiv|reject|withdr|submitted", re.I)


def combine(paper_id: str, profiles: Sequence[Profile]) -> Paper:
    """`profiles` are in order of arrival, which matters only between equally good records."""
    ranked = sorted(profiles, key=_standing)[::-1] if len(profiles) > 1 else list(profiles)
    record = ranked[0].record if len(ranked) == 1 else _best_of(ranked)
    return Paper(paper_id, record, record.make_heading(), _appearances(ranked))


def _standing(profile: Profile) -> tuple[bool, bool, bool, int, int]:
    """A record with a title first, then the published version, the latest, the fullest."""
    record = profile.record
    return (
        record.title is not None,
        record.venue is not None,
        not _is_provisional(record) and "extended abstract" not in (record.title or "").lower(),
        record.year or 0,
        sum(bool(value) for value in record.to_json().values()) - 2 * record.authors_truncated,
    )


def _best_of(ranked: list[Profile]) -> Record:
    records = [profile.record for profile in ranked]
    fields = [record.to_json() for record in records]
    first = {name: next((f[name] for f in fields if f[name]), None) for name in fields[0]}
    named = max(records, key=_author_standing)
    placed = max(records, key=lambda record: (bool(record.area), bool(record.subarea)))
    longest = max(len(profile.abstract) for profile in ranked)
    whole = (
        p.record.abstract for p in ranked if p.record.abstract and len(p.abstract) >= longest / 2
    )
    keywords = {word.lower(): word for record in records[::-1] for word in record.keywords}
    return replace(
        Record.from_json(first),
        title=next((p.record.title for p in ranked if p.title), first["title"]),
        authors=named.authors,
        authors_truncated=named.authors_truncated,
        abstract=next(whole, None),
        area=placed.area,
        subarea=placed.subarea,
        keywords=tuple(keywords.values()),
        categories=tuple(dict.fromkeys(name for record in records for name in record.categories)),
        names=_divided(named, records),
        **_publication(records),
    )


def _divided(named: Record, records: list[Record]) -> tuple[Name, ...]:
    """The parts of the chosen authors' names, from whichever record has them."""
    known = {name_key(str(name)): name for r in [*records[::-1], named] for name in r.names}
    return tuple(known[key] for key in map(name_key, named.authors) if key in known)


def _publication(records: list[Record]) -> dict[str, Any]:
    """A citation is of one version: a preprint's date never goes with a journal's pages."""
    best = records[0]
    same = [record for record in records if _is_one_version(best, record)]
    facts = {name: next(filter(None, map(attrgetter(name), same)), None) for name in PUBLICATION}
    dates = (r.date for r in same if r.date and r.date.startswith(facts["date"] or ""))
    return facts | {"date": max(dates, key=len, default=None)}


def _is_one_version(a: Record, b: Record) -> bool:
    if a.year and b.year and a.year != b.year:
        return bool(a.doi) and a.doi == b.doi
    return not (a.venue and b.venue) or _is_provisional(a) == _is_provisional(b)


def _is_provisional(record: Record) -> bool:
    return bool(_PROVISIONAL.search(f"{record.venue} {record.decision}"))


def _author_standing(record: Record) -> tuple[bool, int, bool]:
    """A complete list beats a cut one, and whole names beat initials."""
    complete = bool(record.authors) and not record.authors_truncated
    initials = sum(bool(re.match(r"\w[. ]", name)) for name in record.authors)
    return complete, 0 if complete else len(record.authors), initials * 2 < len(record.authors)


def _appearances(ranked: list[Profile]) -> tuple[Appearance, ...]:
    """Each venue and year once, without those that only repeat half of another."""
    records = (profile.record for profile in ranked)
    seen = [Appearance(r.venue, r.year) for r in records if r.venue or r.year]
    if len(seen) < 2:
        return tuple(seen)
    kept: list[Appearance] = []
    for at in sorted(seen, key=lambda at: (not at.venue, not at.year)):
        venue = (at.venue or "").lower()
        if not any(
            venue in ("", (other.venue or "").lower()) and at.year in (None, other.year)
            for other in kept
        ):
            kept.append(at)
    return tuple(kept)
