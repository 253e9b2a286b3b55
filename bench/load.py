"""Twenty clients search 100,000 papers for two minutes while more are imported."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle

import orjson
import psutil
import urllib3

from bench.collection import Collection, engine_url
from bench.data import corpus
from bench.speed import sample
from bench.timing import Client, Times, title_queries

CLIENTS = 20
SECONDS = 120


def keep_searching(url: str, until: float, queries: list[str]) -> tuple[list[float], int]:
    client, times, errors = Client(url), [], 0
    for query in cycle(queries):
        if (started := time.monotonic()) > until:
            break
        try:
            client.get("/api/search", q=query)
            times.append(1000 * (time.monotonic() - started))
        except (RuntimeError, urllib3.exceptions.HTTPError):
            errors += 1
    return times, errors


def measure(url: str) -> None:
    papers = sample()
    collection = Collection("speed", url, lambda: papers)
    collection.load()
    taken, more = {paper["id"] for paper in papers}, collection.file.with_name("more.jsonl")
    more.write_bytes(b"\n".join(orjson.dumps(p) for p in corpus() if p["id"] not in taken))
    queries = title_queries(papers, 8000)
    command = [sys.executable, "-m", "cli", "index", str(more)]
    with (
        collection.serving(vectors=False) as (site, server),
        ThreadPoolExecutor(CLIENTS) as pool,
        subprocess.Popen(command, env=collection.environ, stdout=sys.stderr) as importer,
    ):
        until = time.monotonic() + SECONDS
        shares = [queries[number::CLIENTS] for number in range(CLIENTS)]
        running = pool.map(partial(keep_searching, site.url, until), shares)
        memory = []
        for _ in range(4):
            time.sleep(SECONDS / 4)
            children = psutil.Process(server.pid).children()
            workers = next(c for c in children if "gunicorn" in c.cmdline()).children()
            memory.append(max(worker.memory_info().rss for worker in workers) >> 20)
        outcomes, overlapped = list(running), importer.poll() is None
        importer.terminate()
    collection.clear()
    times = Times([spent for spent_each, _ in outcomes for spent in spent_each])
    errors = sum(count for _, count in outcomes)
    print(f"{CLIENTS} clients for {SECONDS} s; the import outlasted them: {overlapped}")
    print(f"  {errors} errors, {len(times.milliseconds) / SECONDS:.0f} searches/s")
    print(f"  {times}   p99 {times.percentile(0.99):.0f} ms")
    print(f"  largest web worker at each quarter, in MB: {memory}")


if __name__ == "__main__":
    with engine_url() as address:
        measure(address)
