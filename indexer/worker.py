"""The background work of a running site."""

import time
from collections.abc import Callable
from typing import NoReturn

from indexer.index import Index
from papersearch.cluster import Cluster
from papersearch.errors import PapersearchError
from papersearch.store import Store

PAUSE = 2


def work_forever(cluster: Cluster, store: Store, report: Callable[[str], None]) -> NoReturn:
    """Index whatever awaits it, and refill an engine that has lost its index."""
    trouble = ""
    while True:
        try:
            Index(cluster, store).sync()
            if trouble:
                report("The index is up to date again.")
            trouble = ""
        except PapersearchError as error:
            if str(error) != trouble:
                report(f"{error} Will keep trying.")
            trouble = str(error)
        time.sleep(PAUSE)
