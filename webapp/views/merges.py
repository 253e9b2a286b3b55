"""Settling doubtful pairs, and splitting a paper. The worker brings the index up to date."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from indexer.merging import regrouping
from indexer.merging.doubts import open_doubts
from papersearch.search.results import Hit
from papersearch.store import papers, records
from papersearch.store.records import Origin
from webapp.forms import reporting
from webapp.i18n import _
from webapp.pagination import requested_page
from webapp.services import services

blueprint = Blueprint("merges", __name__)


@blueprint.get("/import/pairs")
def pairs() -> str:
    with services().store.reading() as connection:
        page = requested_page(open_doubts(connection), 10)
    return render_template("import/pairs.html", page=page, Hit=Hit)


@blueprint.post("/import/pairs/<any(join, dismiss):ruling>")
def settle(ruling: str) -> ResponseReturnValue:
    ids = request.form.get("first", ""), request.form.get("second", "")
    with reporting(_("They are one paper now.") if ruling == "join" else _("They stay apart.")):
        (regrouping.join if ruling == "join" else regrouping.dismiss)(services().store, *ids)
    return redirect(url_for(".pairs", page=request.args.get("page", type=int)), 303)


@blueprint.get("/papers/<paper_id>/records")
def paper_records(paper_id: str) -> str:
    with services().store.reading() as connection:
        paper = papers.get(connection, paper_id)
        sightings: dict[int, list[Origin]] = {}
        for origin in records.origins(connection, paper):
            sightings.setdefault(origin.record_id, []).append(origin)
    return render_template("import/records.html", hit=Hit(paper), sightings=sightings)


@blueprint.post("/papers/<paper_id>/split")
def split(paper_id: str) -> ResponseReturnValue:
    with reporting(_("They are two papers now. This is the one that was split off.")):
        chosen = request.form.getlist("record", type=int)
        parted = regrouping.split(services().store, paper_id, chosen)[1]
        return redirect(url_for("pages.paper", paper_id=parted), 303)
    return redirect(url_for(".paper_records", paper_id=paper_id), 303)
