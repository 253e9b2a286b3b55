"""What most commands need: the settings, the store, the engine and the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cli.node.process import LocalNode
from cli.terminal import Terminal
from indexer.index import Index
from papersearch.cluster import Cluster
from papersearch.errors import EngineUnavailable
from papersearch.settings import Settings, load_settings
from papersearch.store import Store


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    store: Store
    cluster: Cluster
    terminal: Terminal

    @property
    def node(self) -> LocalNode:
        return LocalNode(self.settings, self.terminal)

    @property
    def index(self) -> Index:
        return Index(self.cluster, self.store, self.terminal)

    def start_engine(self) -> None:
        """Start the local node if it is in use, and leave it running for the next command."""
        if self.settings.uses_local_node and self.node.start()[1]:
            self.terminal.note("Started the local node. `papersearch node stop` stops it.")

    def publish(self) -> None:
        """Make what was just stored searchable."""
        try:
            self.start_engine()
            self.index.sync()
        except EngineUnavailable as error:
            raise EngineUnavailable(
                f"{error}\nThe papers are safe in the store. The next import, a running site or "
                "`papersearch reindex` makes them searchable."
            ) from error


@contextmanager
def workspace() -> Iterator[Workspace]:
    settings = load_settings()
    with Terminal() as terminal, Store(settings) as store:
        yield Workspace(settings, store, Cluster(settings), terminal)
