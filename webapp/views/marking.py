"""The forms under a paper: verdict, note and lists.

A plain form is sent back to its page. The page's script adds `part`, and gets the strip alone.
"""

from flask import Blueprint, flash, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.store import lists, marks, papers
from webapp import desk
from webapp.access import current_member
from webapp.forms import reporting
from webapp.language import _
from webapp.returning import go_back
from webapp.services import services

blueprint = Blueprint("marking", __name__, url_prefix="/papers/<paper_id>")


@blueprint.post("/verdict")
def verdict(paper_id: str) -> ResponseReturnValue:
    with services().store.writing() as connection:
        marks.decide(connection, current_member(), paper_id, request.form["verdict"] or None)
    return _answer(paper_id)


@blueprint.post("/note")
def note(paper_id: str) -> ResponseReturnValue:
    text, was = request.form["note"], request.form.get("was", "")
    with reporting(), services().store.writing() as connection:
        if marks.write_note(connection, current_member(), paper_id, text, was):
            flash(_("This note was changed in another window. Both texts are kept."))
    return _answer(paper_id)


@blueprint.post("/lists")
def listing(paper_id: str) -> ResponseReturnValue:
    form = request.form
    with reporting(), services().store.writing() as connection:
        present_id = papers.get(connection, paper_id).id
        if "remove" in form:
            lists.remove(connection, form["remove"], present_id)
        elif "add" in form:
            lists.add(connection, form["add"], [present_id])
        else:
            named = lists.create(connection, current_member(), form.get("name", ""), reuse=True)
            lists.add(connection, named.id, [present_id])
    return _answer(paper_id)


def _answer(paper_id: str) -> ResponseReturnValue:
    with services().store.reading() as connection:
        paper_id = papers.get(connection, paper_id).id
    if "part" not in request.form:
        anchor = "" if "failure" in g else f"paper-{paper_id}"
        return go_back(url_for("pages.paper", paper_id=paper_id), anchor)
    strip = render_template("parts/strip.html", paper_id=paper_id, desk=desk.for_papers([paper_id]))
    return strip, 422 if "failure" in g else 200
