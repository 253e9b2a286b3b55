"""Each member's verdict and note on a paper."""

from collections.abc import Collection

from sqlalchemy import Connection

from papersearch import validation
from papersearch.accounts.members import Member
from papersearch.db.transactions import reads, writes
from papersearch.errors import BadParameter
from papersearch.marks import changes, tables, verdicts
from papersearch.marks.changes import Kind
from papersearch.marks.tables import KEEP, MAX_NOTE, SKIP, UNREAD
from papersearch.papers import library


def status(given: Collection[str | None]) -> str:
    """What a paper's verdicts come to: one member who keeps it is enough."""
    return KEEP if KEEP in given else SKIP if SKIP in given else UNREAD


@reads
def kept(connection: Connection, list_id: int | None) -> list[str]:
    """What anyone keeps, in a list or outside any."""
    read = verdicts.standing(connection, list_id)
    return [paper for paper, given in read.items() if KEEP in given.values()]


@writes
def decide(
    connection: Connection,
    member: Member,
    paper_id: str,
    verdict: str | None,
    list_id: int | None = None,
) -> bool:
    """None takes the member's verdict back. False if it was so already."""
    if verdict not in (KEEP, SKIP, None):
        raise BadParameter("A verdict is keep or skip.")
    present = library.get(connection, paper_id).id
    return verdicts.give(connection, member, paper_id, present, verdict, list_id)


@writes
def write_note(
    connection: Connection, member: Member, paper_id: str, note: str, was: str | None
) -> bool:
    """Replace the note that read `was`. If it has changed since, keep both texts and say so."""
    library.get(connection, paper_id)
    stored, note = tables.locked_note(connection, member, paper_id), validation.text(note)
    # Two texts that were both kept may be longer, and must still be open to editing.
    if len(note) > max(MAX_NOTE, len(stored)):
        raise BadParameter("A note has at most {most:,} characters.", most=MAX_NOTE)
    was = stored if was is None else validation.text(was)
    crossed = was != stored and not note.startswith(stored)
    if crossed:
        says_more = note != was and f"\n\n{note}\n\n" not in f"\n\n{stored}\n\n"
        note = f"{stored}\n\n{note}".strip() if says_more else stored
    if stored and stored != note:
        changes.record(connection, Kind.NOTE, paper_id, was=stored)
    tables.set_note(connection, member, paper_id, note)
    return crossed


@writes
def change(
    connection: Connection,
    member: Member,
    paper_id: str,
    verdict: str | None,
    note: str,
    was: str | None,
    list_id: int | None = None,
) -> bool:
    """Both a verdict and a note, or neither."""
    decide.within(connection, member, paper_id, verdict, list_id)
    return write_note.within(connection, member, paper_id, note, was)
