"""What is new in a saved search. "New" goes by the order in which papers arrived."""

from dataclasses import replace

from papersearch.errors import NotFound
from papersearch.search import engine
from papersearch.search.parameters import Search
from papersearch.store import papers, saved_searches
from papersearch.store.saved_searches import SavedSearch
from webapp.access import current_member
from webapp.services import scoped, services


def save(name: str, search: Search) -> SavedSearch:
    position = _newest_position()
    with services().store.writing() as connection:
        return saved_searches.save(connection, current_member(), name, search, position)


def with_news() -> list[tuple[SavedSearch, int | None]]:
    with services().store.reading() as connection:
        found = saved_searches.of_member(connection, current_member())
    return [(saved, count_news(saved)) for saved in found]


def count_news(saved: SavedSearch) -> int | None:
    """None if the list that it searches has been deleted."""
    try:
        news = scoped(saved.news)
    except NotFound:
        return None
    return engine.count(services().cluster, services().searcher.matching(news))


def look(search_id: str) -> Search:
    """Note that the member has looked, and return the search for what was new until now."""
    position = _newest_position()
    with services().store.writing() as connection:
        saved = saved_searches.get(connection, current_member(), search_id)
        saved_searches.mark_seen(connection, saved, position)
    return replace(saved.news, sort="added")


def _newest_position() -> int:
    """By the index: a paper that is stored but not yet searchable cannot have been seen."""
    hits = services().searcher.search(Search(sort="added", size=1)).hits
    with services().store.reading() as connection:
        rows = papers.load(connection, [hit.paper.id for hit in hits])
    return max((row.position for row in rows.values()), default=0)
