import click

from cli.workspace import workspace
from indexer.embedding import Embedder
from papersearch.store import vectors


@click.command()
def embed() -> None:
    """Compute the missing sentence vectors. Searches use each as soon as it is stored."""
    with workspace() as here:
        embedder = Embedder(here.settings, here.store, here.terminal)
        here.terminal.step("Computing vectors")
        with here.store.lock("embedding"):
            for _ in embedder.fill():
                continue
        state = vectors.state(here.store, embedder.model)
    click.echo(f"{state.done:,} of {state.total:,} papers are embedded with {state.model}.")
