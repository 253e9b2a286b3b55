"""The search page, and the pages of a paper and of an author."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.errors import EngineUnavailable, NotFound
from papersearch.paper import Paper
from papersearch.search.parameters import Search
from papersearch.search.ranking.similar import similar_papers
from papersearch.search.results import Hit
from papersearch.search.suggestions import suggest
from papersearch.store import papers, records
from webapp import desk, sidebar
from webapp.access import Level, open_to
from webapp.services import requested_search, services

blueprint = Blueprint("pages", __name__)

SIMILAR = 6


@blueprint.get("/")
@open_to(Level.READER)
def search() -> str:
    searcher, wanted = services().searcher, requested_search()
    results = searcher.search(wanted)
    typed = request.args.get("name", "").strip()
    facets = results.facets | ({"author": searcher.authors(wanted, typed)} if typed else {})
    team = desk.for_hits(results.hits)
    scopes = sidebar.scope_choices(wanted, team) if team else {}
    chosen = [choice for group in scopes.values() for choice in group if choice.selected]
    return render_template(
        "search.html",
        desk=team,
        scopes=scopes,
        search=wanted,
        results=results,
        areas=sidebar.area_tree(wanted, results),
        choices={
            name: sidebar.choices(wanted, name, facets[name])
            for name in ("author", "venue", "year")
        },
        chips=chosen + sidebar.chips(wanted, results),
        typed=typed,
    )


@blueprint.get("/parts/authors")
@open_to(Level.READER)
def author_choices() -> str:
    """The author list alone, for the find-as-you-type box."""
    wanted, typed = requested_search(), request.args.get("name", "").strip()
    authors = sidebar.choices(wanted, "author", services().searcher.authors(wanted, typed))
    return render_template("parts/authors.html", authors=authors, typed=typed)


@blueprint.get("/papers/<paper_id>")
@open_to(Level.READER)
def paper(paper_id: str) -> ResponseReturnValue:
    with services().store.reading() as connection:
        found = papers.get(connection, paper_id)
        origins = records.origins(connection, found)
    if found.id != paper_id:
        # Not permanent: a merge can be split again.
        return redirect(url_for(".paper", paper_id=found.id))
    similar: list[Paper] = []
    with suppress(EngineUnavailable):  # The paper itself comes from the store.
        similar = similar_papers(services().searcher, found, SIMILAR)
    return render_template(
        "paper.html",
        hit=Hit(found),
        desk=desk.for_papers([found.id]),
        origins=origins,
        similar=list(map(Hit, similar)),
    )


@blueprint.get("/authors/<path:name>")
@open_to(Level.READER)
def author(name: str) -> str:
    searcher, wanted = (
        services().searcher,
        Search.from_pairs([("author", name), ("sort", "newest")]),
    )
    results = searcher.search(wanted)
    if not results.total or not wanted.filters:
        raise NotFound("No paper has this author.")
    return render_template(
        "author.html",
        name=next(value.value for value in results.facets["author"] if value.selected),
        search=wanted,
        results=results,
        desk=desk.for_hits(results.hits),
        coauthors=searcher.coauthors(wanted),
    )


@blueprint.get("/parts/suggestions")
@open_to(Level.READER)
def suggestions() -> str:
    found = suggest(services().searcher, requested_search().q)
    return render_template("parts/suggestions.html", suggestions=found)
