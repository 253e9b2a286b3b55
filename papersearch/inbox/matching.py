"""Finds the papers that have come to match saved searches, and records them as arrivals.

A paper may come to match because it is new, because a source has completed it, or because the
team has kept, tagged or listed it. Whoever reads arrivals catches up first; the worker saves them
the wait.
"""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from sqlalchemy import Connection, select

from papersearch import scopes
from papersearch.accounts.members import Member
from papersearch.arrivals import tables
from papersearch.arrivals.tables import SavedSearch, arrivals, baselines
from papersearch.db import clock, transactions
from papersearch.db.rows import in_chunks, insert_rows
from papersearch.engine.stamp import live_index
from papersearch.errors import NotFound, PapersearchError
from papersearch.inbox import tables as inbox_tables
from papersearch.papers import library, records, vectors
from papersearch.search.layout import current_layout
from papersearch.search.parameters import Search
from papersearch.search.plans import falls_back
from papersearch.search.searcher import Searcher

#: With more changed papers than this, the engine is asked for all matches instead.
FEW = 20_000
#: After this many searches have failed, the engine is taken to be down.
MOST_FAILURES = 3

#: Papers' positions, by their ids.
Papers = Mapping[str, int]


@dataclass(frozen=True)
class _Trial:
    saved: SavedSearch
    #: A digest of the ids that the team's data allows, if it names any.
    scope: int | None
    #: Papers need not be tried again up to this one.
    revision: int
    matches: Papers
    #: Whether only the papers that changed were tried.
    is_partial: bool = False
    #: Changed papers that do not match.
    others: Collection[str] = ()


def catch_up(searcher: Searcher, owned: Iterable[tuple[Member, SavedSearch]]) -> None:
    """A search that fails does not hold up the others. Its error is raised at the end."""
    store, owned = searcher.store, list(owned)
    due = list(_due(searcher, owned))
    stamp = (live := due and live_index(searcher.cluster)) and live.stamp
    if not stamp or (stamp.store, stamp.layout) != (store.position()[0], current_layout()):
        return  # An index that is about to be replaced would give wrong matches.
    indexed = stamp.revision if stamp.is_shown else 0
    changed = cache(partial(library.changed_between, store, until=indexed))
    trials, errors = [], list[PapersearchError]()
    for saved, search, scope in due:
        is_behind = saved.revision is None or saved.revision < indexed or scope != saved.scope
        try:
            if is_behind and len(errors) < MOST_FAILURES:
                trials.append(_tried(searcher, saved, search, scope, indexed, changed))
        except PapersearchError as error:
            errors.append(error)
    if trials:
        with store.writing() as connection:
            transactions.hold(connection, "saved searches")
            number = cache(partial(records.next_number, connection))
            for trial in trials:
                _record(connection, trial, number)
    if errors:
        raise errors[0]
    # A late baseline is of the team's data as it was, so what has changed since is still to come.
    begun = {one.saved.id for one in trials if one.saved.revision is None and one.scope}
    if owners := {saved.id: member for member, saved in owned if saved.id in begun}:
        with store.reading() as connection:
            again = [(owners[id], one) for id in owners for one in tables.find(connection, id=id)]
        catch_up(searcher, again)


def deliver(connection: Connection, saved: SavedSearch, ids: Sequence[str], number: int) -> None:
    """Record arrivals, and put them in the inbox."""
    insert_rows(connection, arrivals, [(saved.id, id, number, clock.now()) for id in ids])
    inbox_tables.add(connection, saved.member_id, dict.fromkeys(ids), number)


def _due(
    searcher: Searcher, owned: Iterable[tuple[Member, SavedSearch]]
) -> Iterator[tuple[SavedSearch, Search, int | None]]:
    revision = searcher.store.position()[1]
    for member, saved in owned:
        search = replace(saved.search, sort="relevance")
        if search.scope and saved.revision is None:
            search = replace(search, scope={**search.scope, "asof": str(saved.moment)})
        with suppress(NotFound):  # Its list has been deleted.
            search = scopes.narrowed(searcher.store, member, search) if search.scope else search
            rule = search.restriction
            named = [sorted(ids) for ids in (rule.only_ids, rule.tagged_ids) if ids is not None]
            scope = 1 + zlib.crc32(repr(named).encode()) if named else None
            if (saved.revision, saved.scope) != (revision, scope):
                yield saved, search, scope


def _tried(
    searcher: Searcher,
    saved: SavedSearch,
    search: Search,
    scope: int | None,
    indexed: int,
    changed: Callable[[int], Papers],
) -> _Trial:
    """The papers in question restrict the search, since a description finds only its best few
    hundred. It also goes by meaning, so a paper is tried again once it has its vector."""
    rule, model = search.restriction, searcher.cluster.settings.model
    meaning = searcher.interpret(search.q)
    is_described = meaning.is_long or falls_back(searcher.cluster, meaning)
    if model and is_described:
        waiting = vectors.first_missing(searcher.store, model, saved.revision or 0)
        indexed = min(indexed, waiting - 1) if waiting else indexed
    if saved.revision is None or scope != saved.scope:
        found = searcher.positions(search)
        if is_described:
            later = replace(search, restriction=replace(rule, after_position=saved.start))
            found |= searcher.positions(later)
        return _Trial(saved, scope, indexed, found)
    among = changed(saved.revision)
    if len(among) <= FEW:
        search = replace(search, restriction=replace(rule.within(among), positions=among))
    found = {id: at for id, at in searcher.positions(search).items() if id in among}
    # Until namesakes are told apart, a new paper goes to the first person of its author's name.
    others = among.keys() - found.keys() if "person" in search.filters else ()
    return _Trial(saved, scope, indexed, found, True, others)


def _record(connection: Connection, trial: _Trial, number: Callable[[], int]) -> None:
    for saved in tables.find(connection, id=trial.saved.id):  # None, if it was deleted meanwhile.
        if saved.revision is None:
            _begin(connection, saved, trial)
        elif fresh := _fresh(connection, saved, trial):
            deliver(connection, saved, fresh, number())
        own = arrivals.delete().filter_by(search_id=saved.id)
        for chunk in in_chunks(list(trial.others)):
            if connection.execute(own.where(arrivals.c.paper_id.in_(chunk))).rowcount:
                inbox_tables.prune(connection, saved.member_id)
        revision = max(trial.revision, saved.revision or 0)
        tables.update(connection, saved.id, revision=revision, scope=trial.scope)


def _begin(connection: Connection, saved: SavedSearch, trial: _Trial) -> None:
    """Takes the baseline. If that is late, later papers have arrived at their own positions."""
    matched = " ".join(id for id, at in trial.matches.items() if at <= saved.start)
    insert_rows(connection, baselines, [(saved.id, zlib.compress(matched.encode()))])
    old = records.backfill_after(connection, saved.start)
    later = {id: at for id, at in trial.matches.items() if at > saved.start and id not in old}
    for chunk in in_chunks(list(later)):
        times = records.first_imported(connection, chunk)
        insert_rows(connection, arrivals, [(saved.id, id, later[id], times[id]) for id in times])
    unseen = dict.fromkeys(id for id, at in later.items() if at > saved.seen)
    inbox_tables.add(connection, saved.member_id, unseen, max(later.values(), default=0))


def _fresh(connection: Connection, saved: SavedSearch, trial: _Trial) -> list[str]:
    """The matches that neither matched at first nor have arrived, under any id that they had."""
    ids = set(trial.matches)
    if trial.is_partial:
        # An old paper is no news for a glossary term, an inferred area, a translation or a split.
        old = [id for id, at in trial.matches.items() if at <= saved.start]
        ids -= set(old) - records.touched(connection, old, saved.start, saved.created_at)
    if ids:
        packed = connection.scalar(select(baselines.c.matched).filter_by(search_id=saved.id))
        matched = set(zlib.decompress(packed).decode().split())
        ids -= matched
        ids -= {now for now, was in library.former_ids(connection, list(ids)) if was in matched}
    ids -= tables.searches_of(connection, list(ids), [saved.id]).keys()
    for chunk in in_chunks(list(ids) if trial.scope is None else ()):
        ids -= records.backfill_among(connection, chunk)
    return sorted(ids)
