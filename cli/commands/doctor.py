from collections.abc import Callable

import click

from cli.workspace import Workspace, workspace
from indexer import audit
from indexer.layout import current_layout
from papersearch.encoder import Encoder
from papersearch.errors import ModelUnavailable, PapersearchError
from papersearch.store import papers, vectors


@click.command()
def doctor() -> None:
    """Check the store, the engine and the index, and say how to mend what is wrong."""
    checks: dict[str, Callable[[Workspace], str]] = {
        "store": _store,
        "engine": _engine,
        "index": _index,
        "vectors": _vectors,
    }
    healthy = True
    with workspace() as here:
        for name, check in checks.items():
            try:
                mark, finding = click.style("ok  ", fg="green"), check(here)
            except ModelUnavailable as error:
                mark, finding = (
                    click.style("off ", fg="yellow"),
                    f"{error} Search ranks by words alone.",
                )
            except PapersearchError as error:
                mark, finding, healthy = click.style("FAIL", fg="red"), str(error), False
            here.terminal.clear()
            click.echo(f"{mark} {name:<7} {finding}")
    if not healthy:
        raise click.exceptions.Exit(1)


def _store(here: Workspace) -> str:
    with here.store.reading() as connection:
        return f"{papers.count(connection):,} papers in {here.store.address}"


def _engine(here: Workspace) -> str:
    with here.cluster.reading() as client:
        version, status = client.info()["version"], client.cluster.health()["status"]
    product = "OpenSearch" if version.get("distribution") == "opensearch" else "Elasticsearch"
    finding = f"{product} {version['number']} at {here.cluster.address} is {status}"
    if status == "red":
        raise PapersearchError(f"{finding}: some of its data is on no running node.")
    return finding


def _index(here: Workspace) -> str:
    live = here.index.live()
    store_id, _ = here.store.position()
    remedy = "`papersearch reindex` builds it from the store."
    if live is None:
        raise PapersearchError(f"There is no index {here.cluster.alias!r}. {remedy}")
    if live.stamp is None or live.stamp.store != store_id:
        raise PapersearchError(f"{live.name} was not built from this store. {remedy}")
    if live.stamp.layout != current_layout():
        raise PapersearchError(f"{live.name} has the mapping of another release. {remedy}")
    if waiting := len(papers.changed_ids(here.store, after=live.stamp.revision)):
        raise PapersearchError(f"{waiting:,} papers await indexing. {remedy}")
    if not live.stamp.is_shown:
        raise PapersearchError(f"An import is still indexing, or was cut short. {remedy}")
    found = audit.compare(here.cluster, here.store, here.terminal)
    kinds = {
        "missing from it": found.missing,
        "changed from the store's": found.altered,
        "not in the store": found.foreign,
    }
    faults = [f"{len(ids):,} {kind} ({', '.join(ids[:5])})" for kind, ids in kinds.items() if ids]
    if faults:
        raise PapersearchError(
            f"{live.name} differs from the store: {'; '.join(faults)}. Unless an import is "
            f"running, something else wrote to the index or it lost data. {remedy}"
        )
    return f"{found.agreeing:,} papers in {live.name}, each as in the store"


def _vectors(here: Workspace) -> str:
    model = here.settings.model or ""
    trouble = vectors.state(here.store, model).trouble
    with here.store.reading() as connection:
        total = papers.count(connection)
        waiting = len(vectors.missing(connection, model))
    try:
        Encoder(here.settings)
    except ModelUnavailable as error:
        raise ModelUnavailable(trouble or str(error)) from error
    finding = f"{total - waiting:,} of {total:,} papers are embedded with {model}"
    return f"{finding}; a running site or `papersearch embed` does the rest" if waiting else finding
