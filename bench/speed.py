"""Import and search times beside Meilisearch and the bare engine, all in one run."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import orjson

from bench import learning, stand_ins
from bench.collection import Collection, engine_url
from bench.data import Item, corpus, json_lines
from bench.floor import Floor
from bench.meilisearch import Meilisearch, running_meilisearch
from bench.timing import Client, System, Times, descriptions, race, title_queries
from bench.usage import import_usage
from indexer.people.tasks import Grouper
from papersearch.db import Store

PAPERS = 100_000
WARMING, TIMED = 2000, 400


def sample(count: int = PAPERS) -> list[Item]:
    papers = random.Random(0).sample([paper for paper in corpus() if paper.get("abstract")], PAPERS)
    return [paper | {"number": number} for number, paper in enumerate(papers[:count])]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def at_scale(url: str, meilisearch: Meilisearch) -> None:
    papers = sample()
    large = Collection("speed", url, lambda: papers)
    small = Collection("speed-small", url, lambda: papers[: PAPERS // 10])
    floor = Floor(url, "bench-floor")
    import_usage(small)  # Warms the engine.
    tenth, used = import_usage(small).seconds, import_usage(large)
    ours = used.seconds
    small.clear()
    bare = seconds(partial(floor.load, large.file))
    theirs = seconds(partial(meilisearch.load, "large", large.file))
    print(f"Import of {PAPERS:,} papers")
    for name, spent in {"papersearch": ours, "bare engine": bare, "Meilisearch": theirs}.items():
        print(f"  {name:<28}{spent:6.1f} s   {PAPERS / spent:6,.0f} papers/s")
    print(f"  {ours / theirs:.2f} of Meilisearch's time; {ours / tenth:.1f} times that of a tenth")
    print(f"  {used}")

    floor.join_segments()
    large.cache_answers(False)
    queries = title_queries(papers, WARMING + 3 * TIMED)
    rival = partial(meilisearch.search, "large")
    while_busy(large, rival, floor.search, queries[: WARMING + TIMED])
    queries = queries[2 * TIMED :]
    with Store(large.settings) as store:
        print(f"Telling namesakes apart: {seconds(Grouper(store).catch_up):.0f} s")
    large.run("reindex")
    with large.serving(vectors=False) as (site, _):
        large.await_merge()
        systems: dict[str, System] = {
            "papersearch": lambda query: site.get("/api/search", q=query),
            "/healthz": lambda _: site.get("/healthz"),
            "a request for nothing": partial(nothing, site),
            "bare engine": floor.search,
            "Meilisearch": rival,
        }
        times = race(systems, queries[:WARMING], queries[WARMING:])
        # By now the worker has been through the papers, as it does once when it starts.
        author_box(site, partial(meilisearch.authors, "large"), papers)
    in_app, in_calls = large.logged_times("/api/search", TIMED)
    parts = {"of ours, in Flask": in_app, "of that, in the engine call": in_calls}
    show(f"Search of {PAPERS:,} papers", times | parts)
    for other in ("bare engine", "Meilisearch"):
        compare(times, "papersearch", other)
    for least in ("bare engine", "a request for nothing"):
        compare(times, least, "Meilisearch")
    print(f"Size: {large.sizes()}")
    with_vectors(large, rival, queries[:WARMING], {paper["id"] for paper in papers})


def author_box(site: Client, rival: System, papers: list[Item]) -> None:
    """With the first 2 to 6 letters of a name."""
    names = [one["authors"][0][: 2 + at % 5] for at, one in enumerate(papers) if one.get("authors")]
    box: dict[str, System] = {
        "papersearch": lambda typed: site.get("/api/people", name=typed),
        "Meilisearch": rival,
        "a request for nothing": partial(nothing, site),
    }
    for typed in names[:100]:  # New connections reach each web process, which fills its cache.
        Client(site.url).get("/api/people", name=typed)
    time.sleep(len(papers) / 5000)
    show(f"Author box, {len(papers):,} papers", times := race(box, names[:400], names[400:800]))
    compare(times, "a request for nothing", "Meilisearch")
    compare(times, "papersearch", "Meilisearch")


def while_busy(large: Collection, rival: System, bare: System, queries: list[str]) -> None:
    """Just after the import: the site is warmed, and then the worker starts."""
    with large.serving(vectors=True, worker=False) as (site, _):
        systems: dict[str, System] = {
            "papersearch": lambda query: site.get("/api/search", q=query),
            "a request for nothing": partial(nothing, site),
            "bare engine": bare,
            "Meilisearch": rival,
        }
        race(systems, queries[:WARMING], [])
        with large.running("worker"):
            time.sleep(8)  # By now it embeds, and has asked for the segments to be joined.
            times = race(systems, [], queries[WARMING:])
    show("Search while the worker embeds and joins segments", times)
    for one in ("papersearch", "bare engine", "a request for nothing"):
        compare(times, one, "Meilisearch")


def with_vectors(large: Collection, rival: System, queries: list[str], taken: set[str]) -> None:
    stand_ins.fill(large)
    learning.measure(large)
    more = large.file.with_name("more.jsonl")
    more.write_bytes(b"\n".join(orjson.dumps(p) for p in corpus() if p["id"] not in taken))
    with large.serving(vectors=True, worker=False) as (site, _):
        search = {"": lambda query: site.get("/api/search", q=query)}
        race(search, queries[: 2 * TIMED], [])
        beside = race(
            {"keywords": search[""], "Meilisearch": rival}, [], queries[2 * TIMED : 3 * TIMED]
        )
        times = {"keywords": race(search, [], queries[-TIMED:])[""]}
        times["descriptions"] = race(search, descriptions()[:40], descriptions()[40:])[""]
        with large.running("worker"), large.running("index", str(more)):
            time.sleep(8)
            times["keywords, during an import"] = race(search, [], queries[-2 * TIMED : -TIMED])[""]
    show(f"Search of {PAPERS:,} papers with stand-in vectors", times)
    compare(times, "descriptions", "keywords")
    compare(times, "keywords, during an import", "keywords")
    show("The same keywords, taking turns with Meilisearch", beside)
    compare(beside, "keywords", "Meilisearch")
    large.clear()


def nothing(site: Client, _: str) -> bytes:
    """The floor of any route: gunicorn, Flask, the check of who asks, and our own client."""
    return site.send("OPTIONS", "/api/search")


def compare(times: dict[str, Times], ours: str, other: str) -> None:
    p50, p95 = (times[ours].percentile(s) / times[other].percentile(s) for s in (0.5, 0.95))
    print(f"  {ours} over {other}: p50 {p50:.2f}, p95 {p95:.2f}", flush=True)


def one_conference(url: str, meilisearch: Meilisearch) -> None:
    papers: list[Item] = [
        p | {"number": n} for n, p in enumerate(json_lines("corpus/icml2026.jsonl.gz"))
    ]
    conference = Collection("icml", url, lambda: papers)
    conference.load(vectors=True)
    meilisearch.load("icml", conference.file)
    queries = title_queries(papers, 2 * TIMED)

    def ask(site: Client, path: str, name: str) -> System:
        return lambda text: site.get(path, **{name: text})

    with (
        conference.serving(vectors=False) as (words, _),
        conference.serving(vectors=True) as (site, _),
    ):
        conference.await_merge()
        conference.cache_answers(False)
        theirs = partial(meilisearch.search, "icml")
        searches: dict[str, System] = {
            "API, words alone": ask(words, "/api/search", "q"),
            "API, re-ranked": ask(site, "/api/search", "q"),
            "HTML page, re-ranked": ask(site, "/", "q"),
            "Meilisearch": theirs,
        }
        show("Search of ICML 2026", times := race(searches, queries[:TIMED], queries[TIMED:]))
        compare(times, "HTML page, re-ranked", "API, re-ranked")
        conference.cache_answers(True)
        empty: dict[str, System] = {
            "papersearch": ask(site, "/api/search", "q"),
            "Meilisearch": theirs,
        }
        show("Empty query", race(empty, [""] * 50, [""] * 200))
        author_box(site, partial(meilisearch.authors, "icml"), papers)


def start_up() -> None:
    example = str(Path(__file__).parents[1] / "examples" / "listing.txt")
    for arguments in (["--help"], ["parse", example]):
        run = partial(
            subprocess.run,
            [sys.executable, "-m", "papersearch.cli", *arguments],
            capture_output=True,
            check=True,
        )
        print(
            f"papersearch {arguments[0]}: {statistics.median(seconds(run) for _ in range(7)):.2f} s"
        )


def show(title: str, times: dict[str, Times]) -> None:
    print(
        title,
        *(f"  {name:<28}{measured}" for name, measured in times.items()),
        sep="\n",
        flush=True,
    )


if __name__ == "__main__":
    with engine_url() as address, running_meilisearch() as rival:
        print(f"{os.cpu_count()} cores, Meilisearch {rival.version()}")
        at_scale(address, rival)
        one_conference(address, rival)
    start_up()
