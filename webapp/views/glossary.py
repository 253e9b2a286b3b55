"""The team's own Chinese-English terms."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.store import terms
from webapp.forms import reporting
from webapp.language import _
from webapp.services import services

blueprint = Blueprint("glossary", __name__, url_prefix="/glossary")


@blueprint.get("")
def page() -> str:
    return render_template("import/glossary.html", entries=terms.entries(services().store))


@blueprint.post("")
def add() -> ResponseReturnValue:
    with reporting(_("The term applies from the next search.")):
        with services().store.writing() as connection:
            terms.add(connection, request.form.get("chinese", ""), request.form.get("english", ""))
        return redirect(url_for(".page"), 303)
    return page(), 400


@blueprint.post("/remove")
def remove() -> ResponseReturnValue:
    with reporting(_("The term is removed.")), services().store.writing() as connection:
        terms.remove(connection, request.form.get("chinese", ""))
    return redirect(url_for(".page"), 303)
