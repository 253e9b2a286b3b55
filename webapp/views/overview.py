"""The overview of a search: the page and the API."""

from typing import Any

from flask import Blueprint, g, render_template
from pydantic import Field

from papersearch import triage
from papersearch.errors import TooManyPapers
from papersearch.lists import themes
from papersearch.marks import service as marks
from papersearch.papers import inferred_areas
from papersearch.search.overview.summary import overview
from webapp import schemas, sidebar, theme_map
from webapp.api import MATCHING, operation, parameters
from webapp.auth import Level, open_to
from webapp.services import acting, compared_years, requested_search, services

blueprint = Blueprint("overview", __name__)

_YEAR = (int, Field(0, description="One of the two years whose terms are compared."))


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
    chips = sidebar.chips(wanted, triage.triage(*acting(), []) if g.member else None)
    found, too_many = [], None
    try:
        found = themes.of_search(services().searcher, wanted) if picture.total > 1 else []
    except TooManyPapers as error:
        too_many = error.message
    return render_template(
        "overview.html",
        search=wanted,
        overview=picture,
        chips=chips,
        discs=theme_map.discs(found) if found else [],
        too_many=too_many,
        kept=set(marks.kept(services().store, wanted.list_id)) if g.member and found else (),
        map_size=(theme_map.WIDTH, theme_map.HEIGHT),
        linked_dots=theme_map.LINKED,
    )


@blueprint.get("/api/overview")
@open_to(Level.READER)
@operation(
    query=parameters(*MATCHING, **dict.fromkeys(("from", "to"), _YEAR)), reply=schemas.Overview
)
def get_overview() -> dict[str, Any]:
    """The charts of a search"""
    return overview(services().searcher, requested_search(), compared_years()).to_json()
