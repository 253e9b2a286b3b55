"""Charts of the current search."""

from flask import Blueprint, render_template

from papersearch.search.overview import overview
from webapp.access import Level, open_to
from webapp.services import requested_search, services

blueprint = Blueprint("overview", __name__)


@blueprint.get("/overview")
@open_to(Level.READER)
def page() -> str:
    wanted = requested_search()
    picture = overview(services().searcher, wanted)
    return render_template("overview.html", search=wanted, overview=picture)
