"""Corrections to a paper, and hiding it. They win over what any import says."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from indexer.curation import id_of
from indexer.curation.typed_values import read_values
from indexer.merging.groups import Group
from indexer.merging.overriding import value_of
from indexer.merging.workbench import Workbench
from papersearch.errors import BadParameter
from papersearch.paper import Paper
from papersearch.store import Change, Store, clock, edits, inferred_areas, records
from papersearch.store.actors import Actor
from papersearch.store.edits import HIDDEN, Edit
from papersearch.store.members import Member


@dataclass(frozen=True)
class Edited:
    """A paper, hidden or not, and its edits, oldest first."""

    paper: Paper
    edits: list[Edit]

    @property
    def hiding(self) -> Edit | None:
        return next((edit for edit in self.edits if edit.field == HIDDEN), None)

    @property
    def corrections(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.field != HIDDEN]


def edited(store: Store, member: Member | None, paper_id: str) -> Edited:
    with store.snapshot() as connection:
        return _edited(Workbench(Change(connection, revision=0)).find(paper_id))


def edits_of(store: Store, member: Member | None, paper: Paper) -> list[Edit]:
    with store.reading() as connection:
        return [edit for _, edit in edits.of_papers(connection, [paper.id])]


def hidden(store: Store, member: Member | None) -> list[Edited]:
    """The hidden papers, the last to be hidden first."""
    with store.snapshot() as connection:
        ids = list(dict.fromkeys(paper_id for paper_id, _ in edits.hidings(connection)))
        bench = Workbench(Change(connection, revision=0))
        bench.load(ids)
        return [_edited(bench.groups[id]) for id in reversed(ids) if bench.groups[id].paper]


def edit(store: Store, member: Member | None, paper_id: str, typed: Mapping[str, str]) -> Paper:
    """Set the fields in `typed`, which `read_values` describes, where they differ."""
    values = read_values(typed)
    with store.change() as change:
        bench = Workbench(change)
        group = bench.find(paper_id)
        record = _edited(group).paper.record
        if values.get("title") == {"title": None} and not record.abstract:
            raise BadParameter("A paper with no abstract needs a title.")
        # To clear an area that was only inferred is an edit too.
        is_inferred = "area" in values and inferred_areas.has(change.connection, group.id)
        for field, value in values.items():
            if value != value_of(record, field) or (field == "area" and is_inferred):
                _add(group, member, field, value, value_of(record, field))
        group.recombine()
        if corrected := group.as_edited():  # So that later imports find it as it reads now.
            records.file_under(change.connection, group.members[0].id, corrected.keys[0])
        bench.save()
        if is_inferred:
            inferred_areas.save(change, {group.id: None})
    return _edited(group).paper


def take_back(store: Store, member: Member | None, paper_id: str, edit_id: int) -> bool:
    """Delete an edit, and say if it was there. The one before it shows again, or the sources."""
    with store.change() as change:
        bench = Workbench(change)
        group = bench.find(paper_id)
        unwanted = [edit for edit in group.edits if edit.id == edit_id]
        _remove(bench, group, unwanted)
    return bool(unwanted)


def hide(store: Store, member: Member | None, paper_id: str) -> None:
    """Take a paper out of searches, lists and exports. Its marks and its records are kept."""
    with store.change() as change:
        bench = Workbench(change)
        group = bench.find(paper_id)
        if not group.is_hidden:
            _add(group, member, HIDDEN, True, False)
            bench.save()


def unhide(store: Store, member: Member | None, paper_id: str) -> None:
    with store.change() as change:
        bench = Workbench(change)
        group = bench.find(paper_id)
        _remove(bench, group, [edit for edit in group.edits if edit.field == HIDDEN])


def _add(group: Group, member: Member | None, field: str, value: Any, replaced: Any) -> None:
    editor = Actor(id_of(member))
    group.edits.append(Edit(None, group.id, field, value, replaced, editor, clock.now()))


def _remove(bench: Workbench, group: Group, unwanted: list[Edit]) -> None:
    edits.delete(bench.connection, [edit.id for edit in unwanted])
    group.edits = [edit for edit in group.edits if edit not in unwanted]
    group.recombine()
    bench.save()


def _edited(group: Group) -> Edited:
    assert group.paper
    return Edited(group.paper, group.edits)
