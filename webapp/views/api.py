"""The JSON API for searching."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, request

from webapp.services import requested_search, services

blueprint = Blueprint("api", __name__)


@blueprint.get("/api/search")
def search() -> dict[str, Any]:
    return services().searcher.search(requested_search()).to_json()


@blueprint.get("/api/authors")
def authors() -> dict[str, Any]:
    found = services().searcher.authors(requested_search(), request.args.get("name", ""))
    return {"authors": [asdict(author) for author in found]}


@blueprint.get("/api/papers/<paper_id>")
def paper(paper_id: str) -> dict[str, Any]:
    return services().searcher.paper(paper_id).to_json()


@blueprint.get("/healthz")
def health() -> dict[str, Any]:
    services().store.position()
    services().searcher.count()
    return {"status": "ok"}
