"""Writes papers out. A format is one module here, and one row in `FORMATS`."""

from collections.abc import Iterator, Sequence

from papersearch.errors import BadParameter
from papersearch.exports import bibtex, jsonl, markdown, ris, spreadsheet
from papersearch.exports.format import Format, Notes
from papersearch.store import Store, marks, papers
from papersearch.store.rows import in_chunks

__all__ = ["FORMATS", "Format", "Notes", "format_named", "stream", "team_notes"]

BATCH = 500
FORMATS = {
    "bibtex": bibtex.FORMAT,
    "ris": ris.FORMAT,
    "csv": spreadsheet.FORMAT,
    "jsonl": jsonl.FORMAT,
    "md": markdown.FORMAT,
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise BadParameter(f"format must be one of {', '.join(FORMATS)}.")
    return FORMATS[name]


def team_notes(store: Store, ids: Sequence[str]) -> Notes:
    with store.reading() as connection:
        found = marks.of_papers(connection, ids)
    return {
        id: [
            (mark.name or "me", mark.verdict, "\n".join(note.text for note in mark.notes))
            for mark in made
        ]
        for id, made in found.items()
    }


def stream(
    store: Store, ids: Sequence[str], form: Format, notes: Notes | None = None
) -> Iterator[bytes]:
    """The papers in the order of `ids`, without any that were removed since they were found.

    The first batch is read before anything is yielded, so a store that is down yields nothing.
    """
    opening = form.opening(notes is not None)
    for chunk in in_chunks(ids, BATCH):
        with store.reading() as connection:
            rows = papers.load(connection, chunk)
        found = filter(None, (rows[id].paper for id in chunk if id in rows))
        entries = (
            form.entry(paper, None if notes is None else notes.get(paper.id, ())) for paper in found
        )
        yield (opening + "".join(entries)).encode()
        opening = ""
    if not ids:
        yield opening.encode()
