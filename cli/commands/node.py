import click

from cli.node.process import LocalNode, is_ready
from cli.terminal import Terminal
from papersearch.errors import PapersearchError
from papersearch.settings import load_settings


@click.group()
def node() -> None:
    """The local search node, which is used when ELASTICSEARCH_URL is unset."""


@node.command()
def start() -> None:
    """Install the node if need be, start it, and print its URL once it is ready."""
    with Terminal() as terminal:
        state, _ = LocalNode(load_settings(), terminal).start()
    click.echo(state.url)


@node.command()
def stop() -> None:
    """Stop the node. Its data is kept."""
    with Terminal() as terminal:
        stopped = LocalNode(load_settings(), terminal).stop()
    click.echo("Stopped the local node." if stopped else "The local node was not running.")


@node.command()
def status() -> None:
    """Print the node's URL, or fail if it is not ready."""
    state = LocalNode(load_settings()).state()
    if state is None:
        raise PapersearchError("The local node is not running.")
    if not is_ready(state.url):
        raise PapersearchError(f"The local node (process {state.pid}) is not ready yet.")
    click.echo(state.url)
