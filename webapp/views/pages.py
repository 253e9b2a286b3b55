"""The search page and the page of a paper."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.search.parameters import MAX_WINDOW
from papersearch.search.results import Hit
from papersearch.store import papers, records
from webapp import sidebar
from webapp.services import requested_search, services

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def search() -> str:
    searcher, wanted = services().searcher, requested_search()
    results = searcher.search(wanted)
    typed = request.args.get("name", "").strip()
    facets = results.facets | ({"author": searcher.authors(wanted, typed)} if typed else {})
    return render_template(
        "search.html",
        search=wanted,
        results=results,
        areas=sidebar.area_tree(wanted, results),
        choices={
            name: sidebar.choices(wanted, name, facets[name])
            for name in ("author", "venue", "year")
        },
        chips=sidebar.chips(wanted, results),
        typed=typed,
        paging_limit=MAX_WINDOW,
    )


@blueprint.get("/parts/authors")
def author_choices() -> str:
    """The author list alone, for the find-as-you-type box."""
    wanted, typed = requested_search(), request.args.get("name", "").strip()
    authors = sidebar.choices(wanted, "author", services().searcher.authors(wanted, typed))
    return render_template("parts/authors.html", authors=authors, typed=typed)


@blueprint.get("/papers/<paper_id>")
def paper(paper_id: str) -> ResponseReturnValue:
    with services().store.reading() as connection:
        found = papers.get(connection, paper_id)
        origins = records.origins(connection, found)
    if found.id != paper_id:
        # Not permanent: a merge can be split again.
        return redirect(url_for(".paper", paper_id=found.id))
    return render_template("paper.html", hit=Hit(found), origins=origins)
