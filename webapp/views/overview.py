"""Charts of the current search."""

from flask import Blueprint, g, render_template

from papersearch.search.overview import overview
from papersearch.store import inferred_areas
from papersearch.team import marks
from webapp import sidebar
from webapp.access import Level, open_to
from webapp.services import acting, compared_years, requested_search, services

blueprint = Blueprint("overview", __name__)


@blueprint.app_template_filter()
def percent(share: float) -> str:
    return f"{share:.2%}" if 0 < share < 0.001 else f"{share:.1%}"


@blueprint.app_template_global()
def has_inferred_areas() -> bool:
    return inferred_areas.exist(services().store)


@blueprint.get("/overview")
@open_to(Level.READER)
def page() -> str:
    wanted = requested_search()
    picture = overview(services().searcher, wanted, compared_years())
    chips = sidebar.chips(wanted, marks.triage(*acting(), []) if g.member else None)
    return render_template("overview.html", search=wanted, overview=picture, chips=chips)
