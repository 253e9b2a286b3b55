"""Places a batch of newly read records among the stored papers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from sqlalchemy import func, select

from indexer.merging.profile import Profile
from indexer.merging.verdicts import Kind, Verdict, compare
from indexer.merging.workbench import ID_LENGTH, Group, Member, Workbench
from indexer.reading import Sighting
from papersearch.paper import Paper
from papersearch.store import Change
from papersearch.store.imports import Counts
from papersearch.store.records import PairState
from papersearch.store.rows import insert_rows, select_among
from papersearch.store.schema import match_keys, records, sightings

#: A key that this many records share tells nothing, and would make matching quadratic.
MAX_HOLDERS = 25
MAX_DOUBTS = 3
_BY_FINGERPRINT = (
    "SELECT fingerprint, records.id, paper_id, papers.data IS NOT NULL "
    "FROM records JOIN papers ON papers.id = paper_id WHERE fingerprint IN"
)
_BY_KEY = (
    'SELECT "key", record_id, paper_id '
    'FROM match_keys JOIN records ON records.id = record_id WHERE "key" IN'
)


class Merger:
    def __init__(self, change: Change) -> None:
        self.connection = change.connection
        self.bench = Workbench(change)
        self._holders: dict[int, list[int]] = defaultdict(list)
        self._new_keys: list[tuple[int, int]] = []
        self._returning: dict[str, int] = {}
        self._last_id = self.connection.scalar(select(func.max(records.c.id))) or 0

    def merge(self, import_id: int, batch: Sequence[tuple[Sighting, Profile]]) -> Counts:
        known = self._prepare([profile for _, profile in batch])
        outcomes: Counter[str] = Counter()
        seen = []
        for sighting, profile in batch:
            outcome = "unchanged"
            if profile.fingerprint not in known:
                known[profile.fingerprint], outcome = self._place(profile)
            outcomes[outcome] += 1
            seen.append((import_id, known[profile.fingerprint], sighting.file, sighting.line))
        self.bench.save()
        insert_rows(self.connection, match_keys, sorted(self._new_keys))
        insert_rows(self.connection, sightings, seen)
        self.bench.release()
        return Counts(**outcomes)

    def _prepare(self, profiles: list[Profile]) -> dict[str, int]:
        """Load every paper that the batch may touch. Return the ids of the records we have."""
        fingerprints = sorted({profile.fingerprint for profile in profiles})
        stored = list(select_among(self.connection, _BY_FINGERPRINT, fingerprints))
        known = {fingerprint: id for fingerprint, id, _, present in stored if present}
        new = [profile for profile in profiles if profile.fingerprint not in known]
        self._returning = {mark: id for mark, id, _, present in stored if not present}
        paper_ids = {paper_id for _, _, paper_id, present in stored if not present}
        paper_ids.update(profile.fingerprint[:ID_LENGTH] for profile in new)
        paper_ids.update(filter(None, map(_exported_id, new)))
        sought = {key for profile in new for key in profile.keys[1]}
        keys = sorted(sought.union(*(profile.keys[0] for profile in new)))
        for key, id, paper_id in select_among(self.connection, _BY_KEY, keys):
            self._holders[key].append(id)
            if key in sought:
                paper_ids.add(paper_id)
        self.bench.load(paper_ids)
        return known

    def _place(self, profile: Profile) -> tuple[int, str]:
        """Put a new record in its paper. Return its id, and what it did."""
        self._last_id += 1
        verdicts = self._verdicts(profile)
        matched = [group for group, (verdict, _) in verdicts.items() if verdict.kind is Kind.SAME]
        matched.sort(key=lambda group: -verdicts[group][0].strength)
        if returning := self.bench.members.get(self._returning.get(profile.fingerprint, 0)):
            matched = list(dict.fromkeys([returning.group, *matched]))
        present = [group for group in matched if not group.removed]
        before = present[0].paper if present else None

        home = present[0] if present else self._new_home(profile, matched)
        joined = False
        for other in present[1:]:
            if self._may_join(home, other, verdicts[other][0]):
                home, joined = self.bench.join(home, other), True
        for old in matched:
            if old.removed:
                self.bench.drop(old.members)
                old.merged_into = home

        member = self.bench.add(self._last_id, profile, home)
        home.recombine()
        self._file(member)
        doubts = [(v, m) for v, m in verdicts.values() if m.group is not home and m.group.paper]
        for verdict, twin in sorted(doubts, key=lambda doubt: -doubt[0].strength)[:MAX_DOUBTS]:
            self.bench.mark([member], [twin], PairState.DOUBTFUL, verdict.reason)
        if before is None:
            return member.id, "added"
        return member.id, "enriched" if joined or _shown(before) != _shown(
            home.paper
        ) else "unchanged"

    def _new_home(self, profile: Profile, removed: list[Group]) -> Group:
        """A paper that was undone and comes back has its old id, and so its notes."""
        if not removed:
            return self.bench.new_group(profile.fingerprint[:ID_LENGTH], self._last_id)
        home = removed[0]
        self.bench.drop(home.members)
        home.removed, home.position = False, self._last_id
        return home

    def _verdicts(self, profile: Profile) -> dict[Group, tuple[Verdict, Member]]:
        """For each related paper, the verdict and the record that it rests on."""
        ids = sorted({id for key in profile.keys[1] for id in self._holders.get(key, ())})
        if not (ids or _exported_id(profile)):
            return {}
        groups = dict.fromkeys(
            self.bench.members[id].group for id in ids if id in self.bench.members
        )
        found = {group: _judge(profile, group) for group in groups}
        own = self.bench.groups.get(_exported_id(profile) or "")
        if own and own.paper and profile.record.make_heading() == own.paper.heading:
            found[own] = Verdict(Kind.SAME, "identifier", 3), own.members[0]
        return {group: judged for group, judged in found.items() if judged[0].kind}

    def _may_join(self, home: Group, other: Group, link: Verdict) -> bool:
        """Whether a record that matches two papers shows them to be one."""
        titled = all(group.paper and group.paper.record.title for group in (home, other))
        if titled and link.reason == "abstract":
            return False
        return not any(
            self.bench.ruling(one, two) is PairState.APART
            or (
                link.reason != "identifier"
                and compare(one.profile, two.profile).kind is Kind.CONFLICTING
            )
            for one, two in product(home.members[:MAX_HOLDERS], other.members[:MAX_HOLDERS])
        )

    def _file(self, member: Member) -> None:
        for key in member.profile.keys[0]:
            if len(self._holders[key]) < MAX_HOLDERS:
                self._holders[key].append(member.id)
                self._new_keys.append((key, member.id))


def _judge(profile: Profile, group: Group) -> tuple[Verdict, Member]:
    judged = [(compare(profile, member.profile), member) for member in group.members[:MAX_HOLDERS]]
    verdict, twin = max(judged, key=lambda pair: (pair[0].kind, pair[0].strength))
    if verdict.kind is Kind.SAME and verdict.reason != "identifier":
        conflict = any(other.kind is Kind.CONFLICTING for other, _ in judged)
        # A record with no title must not be the bridge between two with different titles.
        bridged = (
            profile.title and not twin.profile.title and any(m.profile.title for _, m in judged)
        )
        if conflict or bridged:
            return replace(verdict, kind=Kind.CONFLICTING), twin
    return verdict, twin


def _exported_id(profile: Profile) -> str | None:
    """Our own exports carry the paper's id as the source's."""
    given = profile.record.source_id or ""
    return given if len(given) == ID_LENGTH else None


def _shown(paper: Paper | None) -> object:
    return paper and (replace(paper.record, source_id=None), paper.appearances)
