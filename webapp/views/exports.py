"""Every match of a search as a file, and the citation tags of a paper's page."""

from itertools import chain
from typing import Literal

from flask import Blueprint, Response, g, request
from pydantic import Field

from papersearch import exports
from papersearch.exports.citing import author_names, cited_date, kind_of
from papersearch.markup import plain
from papersearch.team import library
from webapp.access import Level, open_to
from webapp.api.operations import operation
from webapp.api.queries import MATCHING, parameters
from webapp.services import requested_search, services

blueprint = Blueprint("exports", __name__)
blueprint.add_app_template_global(lambda: exports.FORMATS, "export_formats")
blueprint.add_app_template_filter(author_names)
blueprint.add_app_template_filter(cited_date)
blueprint.add_app_template_filter(kind_of, "venue_kind")
blueprint.add_app_template_filter(plain, "plain_text")


@blueprint.get("/api/export")
@open_to(Level.READER)
@operation(
    query=parameters(
        *MATCHING,
        "sort",
        format=(str, Field(json_schema_extra={"enum": list(exports.FORMATS)})),
        keys=(Literal["id", "readable"], Field("id", description="The keys in BibTeX and RIS.")),
        notes=(
            Literal["no", "yes"],
            Field("no", description="A member's notes in BibTeX and RIS."),
        ),
    ),
    headers={"X-Total-Count": {"schema": {"type": "integer"}}},
    content={form.media_type: {"schema": {"type": "string"}} for form in exports.FORMATS.values()},
)
def export() -> Response:
    """Every match of a search, as a file"""
    form = exports.format_named(request.args.get("format", ""))
    search = requested_search()
    options = exports.Options.from_parameters(request.args, search.filters)
    ids = services().searcher.all_ids(search)
    notes = exports.team_notes(services().store, ids) if g.member else None
    pieces = exports.stream(services().store, ids, form, notes, options)
    first = next(pieces)  # Now, while a failure can still set the status.
    return Response(
        chain([first], pieces),
        content_type=f"{form.media_type}; charset=utf-8",
        headers={
            "Content-Disposition": f"attachment; filename=papers.{form.extension}",
            "X-Total-Count": str(len(ids)),
        },
    )


@blueprint.get("/papers/<paper_id>/bibtex")
@open_to(Level.READER)
def cite(paper_id: str) -> Response:
    store, options = services().store, exports.Options(readable_keys=True)
    ids = [library.paper(store, paper_id).id]
    entry = b"".join(exports.stream(store, ids, exports.FORMATS["bibtex"], None, options))
    return Response(entry, mimetype="text/plain")
