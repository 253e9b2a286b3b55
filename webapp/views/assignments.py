"""Giving one paper to one member."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.store import clock
from papersearch.team import assignments
from webapp.forms import removing, reporting
from webapp.i18n import _
from webapp.redirects import go_back
from webapp.services import acting

blueprint = Blueprint("assignments", __name__)
blueprint.add_app_template_global(lambda: clock.now()[:10], "today")


@blueprint.post("/papers/<paper_id>/give")
def give(paper_id: str) -> ResponseReturnValue:
    with reporting(_("They will see it when they next come.")):
        assignments.give(*acting(), paper_id, request.form["member"], request.form.get("due"))
    return redirect(url_for("pages.paper", paper_id=paper_id))


@blueprint.post("/assignments/<assignment_id>/close")
def close(assignment_id: str) -> ResponseReturnValue:
    with removing(_("Marked as done.")):
        assignments.close(*acting(), assignment_id)
    return go_back(url_for("lists.every"))
