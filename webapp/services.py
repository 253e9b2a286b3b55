"""What views work with."""

from dataclasses import dataclass

from flask import current_app, request

from papersearch.cluster import Cluster
from papersearch.search.parameters import Search
from papersearch.search.searcher import Searcher
from papersearch.settings import Settings
from papersearch.store import Store


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    cluster: Cluster
    searcher: Searcher


def services() -> Services:
    found: Services = current_app.extensions["papersearch"]
    return found


def requested_search() -> Search:
    return Search.from_pairs(request.args.items(multi=True))
