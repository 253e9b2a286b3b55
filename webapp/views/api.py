"""The JSON API for searching."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from papersearch.search import engine
from papersearch.search.ranking.similar import similar_papers
from papersearch.search.suggestions import suggest
from papersearch.store import papers, records
from webapp.access import Level, open_to
from webapp.services import requested_search, services

blueprint = Blueprint("api", __name__)


@blueprint.get("/api/search")
@open_to(Level.READER)
def search() -> dict[str, Any]:
    return services().searcher.search(requested_search()).to_json()


@blueprint.get("/api/authors")
@open_to(Level.READER)
def authors() -> dict[str, Any]:
    found = services().searcher.authors(requested_search(), request.args.get("name", ""))
    return {"authors": [asdict(author) for author in found]}


@blueprint.get("/api/papers/<paper_id>")
@open_to(Level.READER)
def paper(paper_id: str) -> ResponseReturnValue:
    with services().store.reading() as connection:
        found = papers.get(connection, paper_id)
    if found.id != paper_id:
        return redirect(url_for(".paper", paper_id=found.id))
    return found.to_json()


@blueprint.get("/api/papers/<paper_id>/sources")
def sources(paper_id: str) -> dict[str, Any]:
    with services().store.reading() as connection:
        origins = records.origins(connection, papers.get(connection, paper_id))
    return {"sources": [asdict(origin) for origin in origins]}


@blueprint.get("/api/papers/<paper_id>/similar")
@open_to(Level.READER)
def similar(paper_id: str) -> dict[str, Any]:
    with services().store.reading() as connection:
        found = papers.get(connection, paper_id)
    hits = similar_papers(services().searcher, found, requested_search().size)
    return {"hits": [hit.to_json() for hit in hits]}


@blueprint.get("/api/suggest")
@open_to(Level.READER)
def suggestions() -> dict[str, Any]:
    found = suggest(services().searcher, requested_search().q)
    return {"suggestions": [asdict(suggestion) for suggestion in found]}


@blueprint.get("/healthz")
@open_to(Level.ANYONE)
def health() -> dict[str, Any]:
    services().store.position()
    engine.count(services().cluster)
    return {"status": "ok"}
