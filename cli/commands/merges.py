import click

from cli.terminal import print_json, printable
from cli.workspace import workspace
from indexer.merging import regrouping
from indexer.merging.doubts import open_doubts
from papersearch.store import papers, records


@click.group()
def merges() -> None:
    """See and correct which records make up which papers."""


@merges.command()
@click.option("--json", "as_json", is_flag=True, help="Print the pairs as JSON.")
def doubtful(as_json: bool) -> None:
    """List the pairs of papers that may be one."""
    with workspace() as here, here.store.reading() as connection:
        doubts = open_doubts(connection)
    if as_json:
        print_json([doubt.to_json() for doubt in doubts])
        return
    for doubt in doubts:
        click.echo(f"Alike in {doubt.reason}:")
        for paper in (doubt.first, doubt.second):
            places = "".join(f" ({at})" for at in paper.appearances)
            click.echo(printable(f"  {paper.id}  {paper.heading}{places}"))
    click.echo(
        f"{len(doubts):,} doubtful pairs. Settle each with `merges join` or `merges dismiss`."
    )


@merges.command()
@click.argument("ids", metavar="ID ID", nargs=2)
def join(ids: tuple[str, str]) -> None:
    """Make two papers one. The later one's id redirects."""
    with workspace() as here:
        kept = regrouping.join(here.store, *ids)
        here.publish()
    click.echo(f"Joined as {kept}.")


@merges.command()
@click.argument("ids", metavar="ID ID", nargs=2)
def dismiss(ids: tuple[str, str]) -> None:
    """Say that two papers are different."""
    with workspace() as here:
        regrouping.dismiss(here.store, *ids)
    click.echo("They stay apart.")


@merges.command()
@click.argument("paper_id", metavar="ID")
def show(paper_id: str) -> None:
    """List a paper's records, and which import gave what."""
    with workspace() as here, here.store.reading() as connection:
        paper = papers.get(connection, paper_id)
        found = records.origins(connection, paper)
    click.echo(printable(f"{paper.id}  {paper.heading}"))
    for origin in found:
        place = f"import {origin.import_id}, {origin.file}, line {origin.line}"
        gave = ", ".join(origin.gave) or "nothing that is shown"
        click.echo(printable(f"  record {origin.record_id} ({place}) gave {gave}"))


@merges.command()
@click.argument("paper_id", metavar="ID")
@click.argument("record_ids", metavar="RECORD...", nargs=-1, required=True, type=int)
def split(paper_id: str, record_ids: tuple[int, ...]) -> None:
    """Part some records from a paper. `merges show` gives their numbers."""
    with workspace() as here:
        kept, parted = regrouping.split(here.store, paper_id, record_ids)
        here.publish()
    click.echo(f"Split into {kept} and {parted}.")
