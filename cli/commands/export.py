import sys

import click

from cli.commands.search import FILTER_OPTIONS, ask, checked_search
from cli.workspace import workspace
from papersearch import exports
from papersearch.search.parameters import SORTS
from papersearch.store import members
from papersearch.team import scopes


# Unknown options are let through as words, so that `-word` needs no quoting.
@click.command(
    params=[*FILTER_OPTIONS],
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("query", nargs=-1)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(exports.FORMATS)),
    default="bibtex",
    show_default=True,
)
@click.option("--sort", type=click.Choice(list(SORTS)), multiple=True)
@click.option("--list", metavar="ID", multiple=True, help="Only the papers on this list.")
@click.option("--status", multiple=True, help="Only papers with this status, such as keep.")
def export(query: tuple[str, ...], format_name: str, **options: tuple[str, ...]) -> None:
    """Write every match of a search to standard output. With no QUERY, every paper."""
    wanted = checked_search(query, options)
    with workspace() as here:
        wanted = scopes.narrowed(here.store, members.SOLO, wanted)
        ids = ask(here, lambda searcher: searcher.all_ids(wanted))
        here.terminal.clear()
        form, notes = exports.FORMATS[format_name], exports.team_notes(here.store, ids)
        sys.stdout.buffer.writelines(exports.stream(here.store, ids, form, notes))
        sys.stdout.buffer.flush()
