"""Following an author is saving the search for their papers, so it has news, feeds and digests."""

from papersearch.names import name_key
from papersearch.search.parameters import Search
from papersearch.search.searcher import Searcher
from papersearch.store import Store
from papersearch.store.members import Member
from papersearch.team import saved_searches, validation
from papersearch.team.saved_searches import SavedSearch


def following(store: Store, member: Member, name: str) -> SavedSearch | None:
    """The member's saved search for just this author, however it spells the name."""
    for saved in saved_searches.of_member(store, member):
        search = saved.search
        keys = {facet: list(map(name_key, values)) for facet, values in search.filters.items()}
        if keys == {"author": [name_key(name)]} and not (search.q or search.scope or search.also):
            return saved
    return None


def follow(searcher: Searcher, member: Member, name: str) -> SavedSearch:
    return following(searcher.store, member, name) or saved_searches.save(
        searcher.store,
        member,
        name[: validation.MAX_LABEL],
        Search.from_pairs([("author", name), ("sort", "newest")]),
        saved_searches.newest_position(searcher),
    )


def unfollow(store: Store, member: Member, name: str) -> None:
    if saved := following(store, member, name):
        saved_searches.delete(store, member, str(saved.id))
