"""Import and search times beside Meilisearch and the bare engine, all in one run."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from bench.collection import Collection, engine_url
from bench.data import Item, corpus, json_lines
from bench.floor import Floor
from bench.meilisearch import Meilisearch, running_meilisearch
from bench.timing import Client, System, Times, race, title_queries

PAPERS = 100_000
WARMING, TIMED = 4000, 400


def sample(count: int = PAPERS) -> list[Item]:
    papers = random.Random(0).sample([paper for paper in corpus() if paper.get("abstract")], PAPERS)
    return [paper | {"number": number} for number, paper in enumerate(papers[:count])]


def import_time(collection: Collection) -> tuple[float, int]:
    """Seconds from file to searchable in an empty installation, and the peak memory in MB."""
    collection.clear()
    command = [sys.executable, "-m", "cli", "index", str(collection.write())]
    started = time.perf_counter()
    process = subprocess.Popen(command, env=collection.environ, stdout=sys.stderr)
    peak, watched = 0, psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [watched, *watched.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family) >> 20)
        time.sleep(0.25)
    if process.returncode:
        sys.exit("The import failed.")
    return time.perf_counter() - started, peak


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def at_scale(url: str, meilisearch: Meilisearch) -> None:
    papers = sample()
    large = Collection("speed", url, lambda: papers)
    small = Collection("speed-small", url, lambda: papers[: PAPERS // 10])
    floor, joined = Floor(url, "bench-floor"), Floor(url, "bench-floor-joined")
    cold, _ = import_time(large)  # Also warms the engine.
    (tenth, _), (ours, peak) = import_time(small), import_time(large)
    small.clear()
    bare = seconds(partial(floor.load, large.file))
    theirs = seconds(partial(meilisearch.load, "large", large.file))
    print(f"Import of {PAPERS:,} papers")
    timed = {"papersearch": ours, "  on an engine just started": cold}
    for name, spent in (timed | {"bare engine": bare, "Meilisearch": theirs}).items():
        print(f"  {name:<28}{spent:6.1f} s   {PAPERS / spent:6,.0f} papers/s")
    print(f"  {ours / theirs:.2f} of Meilisearch's time; {ours / tenth:.1f} times that of a tenth")
    print(f"  peak memory {peak} MB")

    joined.load(large.file)
    joined.join_segments()
    queries = title_queries(papers, WARMING + TIMED)
    with large.serving(vectors=False) as (site, _):
        print(f"  a running site joins the segments in {seconds(large.await_merge):.0f} s")
        systems: dict[str, System] = {
            "papersearch": lambda query: site.get("/api/search", q=query),
            "/healthz": lambda _: site.get("/healthz"),
            "bare engine": floor.search,
            "bare engine, one segment": joined.search,
            "Meilisearch": partial(meilisearch.search, "large"),
        }
        times = race(systems, queries[:WARMING], queries[WARMING:])
    in_app, in_calls = large.logged_times("/api/search", TIMED)
    parts = {"of ours, in Flask": in_app, "of that, in the engine call": in_calls}
    show(f"Search of {PAPERS:,} papers", times | parts)
    for other in ("bare engine", "bare engine, one segment", "Meilisearch"):
        p50, p95 = (
            times["papersearch"].percentile(s) / times[other].percentile(s) for s in (0.5, 0.95)
        )
        print(f"  against {other}: p50 {p50:.2f}, p95 {p95:.2f}")
    print(f"Size: {large.sizes()}")


def one_conference(url: str, meilisearch: Meilisearch) -> None:
    papers: list[Item] = [
        p | {"number": n} for n, p in enumerate(json_lines("corpus/icml2026.jsonl.gz"))
    ]
    conference = Collection("icml", url, lambda: papers)
    conference.load(vectors=True)
    meilisearch.load("icml", conference.file)
    queries = title_queries(papers, 2 * TIMED)
    names = list(dict.fromkeys(name[:4] for paper in papers for name in paper["authors"][:1]))

    def ask(site: Client, path: str, name: str) -> System:
        return lambda text: site.get(path, **{name: text})

    with (
        conference.serving(vectors=False) as (words, _),
        conference.serving(vectors=True) as (site, _),
    ):
        conference.await_merge()
        theirs = partial(meilisearch.search, "icml")
        searches: dict[str, System] = {
            "API, words alone": ask(words, "/api/search", "q"),
            "API, re-ranked": ask(site, "/api/search", "q"),
            "HTML page, re-ranked": ask(site, "/", "q"),
            "Meilisearch": theirs,
        }
        show("Search of ICML 2026", race(searches, queries[:TIMED], queries[TIMED:]))
        empty: dict[str, System] = {
            "papersearch": ask(site, "/api/search", "q"),
            "Meilisearch": theirs,
        }
        show("Empty query", race(empty, [""] * 50, [""] * 200))
        box: dict[str, System] = {
            "papersearch": ask(site, "/api/authors", "name"),
            "Meilisearch": partial(meilisearch.authors, "icml"),
        }
        show("Author box", race(box, names[:200], names[200:600]))


def start_up() -> None:
    example = str(Path(__file__).parents[1] / "examples" / "listing.txt")
    for arguments in (["--help"], ["parse", example]):
        run = partial(
            subprocess.run,
            [sys.executable, "-m", "cli", *arguments],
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
