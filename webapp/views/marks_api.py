"""The JSON API for verdicts and notes."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint

from papersearch.errors import BadParameter
from papersearch.store import marks, papers
from webapp import bodies
from webapp.access import current_member
from webapp.services import services

blueprint = Blueprint("marks_api", __name__)


@blueprint.get("/api/papers/<paper_id>/mark")
def read(paper_id: str) -> dict[str, Any]:
    with services().store.reading() as connection:
        paper_id = papers.get(connection, paper_id).id
        found = marks.of_papers(connection, [paper_id]).get(paper_id, [])
    return {
        "paper_id": paper_id,
        "status": marks.status([mark.verdict for mark in found]),
        "marks": [
            {
                "member": mark.name,
                "mine": mark.member_id == current_member().id,
                "verdict": mark.verdict,
                "notes": list(map(asdict, mark.notes)),
            }
            for mark in found
        ],
    }


@blueprint.patch("/api/papers/<paper_id>/mark")
def change(paper_id: str) -> dict[str, Any]:
    given, member, crossed = bodies.fields(), current_member(), False
    if not given.keys() & {"verdict", "note"}:
        raise BadParameter("Give a verdict, a note or both.")
    with services().store.writing() as connection:
        if "verdict" in given:
            marks.decide(connection, member, paper_id, given["verdict"])
        if "note" in given:
            was = bodies.text("was") if "was" in given else None
            crossed = marks.write_note(connection, member, paper_id, bodies.text("note"), was)
    return read(paper_id) | {"kept_both": crossed}
