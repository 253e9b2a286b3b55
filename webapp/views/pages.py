"""The search page, and the pages of a paper and of an author."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from indexer.curation import editing
from indexer.sources.targets import Target, target
from papersearch import identifiers
from papersearch.errors import EngineUnavailable, NotFound
from papersearch.paper import Paper
from papersearch.search.parameters import Search
from papersearch.search.ranking.similar import similar_papers
from papersearch.search.results import Hit, Results
from papersearch.search.suggestions import suggest
from papersearch.team import accounts, arrivals, assignments, authors, library, marks, scopes, tags
from papersearch.team.marks import Triage
from webapp import sidebar, turning
from webapp.access import Level, open_to
from webapp.services import acting, requested_search, services
from webapp.views import rewriting

blueprint = Blueprint("pages", __name__)

SIMILAR = 6


@blueprint.get("/")
@open_to(Level.READER)
def search() -> str:
    is_likely = request.args.get("sort") == "likely"
    shifts = g.member and (is_likely or not {"status", "list", "assigned"}.isdisjoint(request.args))
    moment = scopes.moment(services().store) if shifts else None  # Before the verdicts are read.
    searcher, (wanted, remark) = services().searcher, rewriting.for_page(requested_search())
    if moment and is_likely and wanted.scope.get("status") == "unread":
        results, turn = turning.unread_page(searcher, wanted, moment)
    else:
        results, turn = searcher.search(wanted, with_phrase=True), None
    typed = request.args.get("name", "").strip()
    if typed:
        named = {"author": searcher.authors(wanted, typed)}
        results = replace(results, facets=results.facets | named)
    triage = _triage(results.hits + results.related)
    is_home = g.member and not wanted.pairs()
    tagged = tags.facet(searcher, g.member, wanted, results.plan)
    return render_template(
        "search.html",
        triage=triage,
        moment=moment,
        turn=turn,
        scopes=sidebar.scope_choices(wanted, triage, tagged) if triage else {},
        search=wanted,
        results=results,
        sections=sidebar.sections(wanted, results),
        chips=sidebar.chips(wanted, triage, results),
        widened=None if results.is_whole else sidebar.widened(wanted),
        phrase=results.phrase if results.total > 1 else None,
        typed=typed,
        rewriting=remark,
        arrivals=arrivals.unseen(searcher, g.member) if is_home else None,
        pending=assignments.pending(*acting(), own=True) if is_home else (),
        noted=scopes.in_notes(searcher, g.member, wanted) if g.member else None,
        missing=_missing(wanted, results) if g.member else None,
    )


@blueprint.get("/parts/authors")
@open_to(Level.READER)
def author_choices() -> str:
    """The author list alone, for the find-as-you-type box."""
    wanted, typed = requested_search(), request.args.get("name", "").strip()
    found = services().searcher.authors(wanted, typed)
    choices = sidebar.choices(wanted, "author", found, "narrow" not in request.args)
    return render_template("parts/authors.html", authors=choices, typed=typed)


@blueprint.get("/papers/<paper_id>")
@open_to(Level.READER)
def paper(paper_id: str) -> ResponseReturnValue:
    try:
        found = library.paper(services().store, paper_id)
    except NotFound:
        if g.member and editing.edited(*acting(), paper_id).hiding:
            return redirect(url_for("edits.form", paper_id=paper_id))
        raise
    if found.id != paper_id:
        # Not permanent: a merge can be split again.
        return redirect(url_for(".paper", paper_id=found.id))
    similar: list[Paper] = []
    with suppress(EngineUnavailable):  # The paper itself comes from the store.
        similar = similar_papers(services().searcher, found, SIMILAR)
    return render_template(
        "paper.html",
        hit=Hit(found),
        triage=_triage([Hit(found)]),
        origins=library.origins(*acting(), found.id) if g.member else (),
        edits=editing.edits_of(*acting(), found) if g.member else (),
        team=accounts.active(*acting()) if g.member else (),
        similar=list(map(Hit, similar)),
    )


@blueprint.get("/authors/<path:name>")
@open_to(Level.READER)
def author(name: str) -> str:
    searcher, wanted = (
        services().searcher,
        Search.from_pairs([("author", name), ("sort", "newest"), ("inferred", "yes")]),
    )
    results = searcher.search(wanted)
    if not results.total or not wanted.filters:
        raise NotFound("No paper has this author.")
    return render_template(
        "author.html",
        name=next(value.value for value in results.facets["author"] if value.selected),
        search=wanted,
        results=results,
        triage=_triage(results.hits),
        following=g.member and authors.following(*acting(), name),
        coauthors=searcher.coauthors(wanted),
    )


@blueprint.get("/parts/suggestions")
@open_to(Level.READER)
def suggestions() -> str:
    found = suggest(services().searcher, requested_search().q)
    return render_template("parts/suggestions.html", suggestions=found)


def _missing(search: Search, results: Results) -> Target | None:
    """What the query names, if it can be fetched and the library lacks it."""
    if search.filters or search.scope or search.page > 1 or not (named := target(search.q)):
        return None
    if named.fetcher.is_conference:
        venue, _, year = named.name.partition(" ")
        listed = Search(filters={"venue": (venue,), "year": (year,)})
        return None if year and services().searcher.first_ids(listed, 1) else named
    key = identifiers.key(search.q)
    own = (key in identifiers.keys_of(hit.paper.record) for hit in results.hits)
    return None if any(own) else named


def _triage(hits: Iterable[Hit]) -> Triage | None:
    """None for the visitors of a public site, who see nothing of the team's work."""
    return marks.triage(*acting(), [hit.paper.id for hit in hits]) if g.member else None
