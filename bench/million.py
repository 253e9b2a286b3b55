"""A million papers: the import, each kind of search, a day's fetch, a backup and a reindex.

`python -m bench.million [PAPERS]`. It needs about 15 GB of disk.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import orjson

from bench import stand_ins
from bench.arxiv import announcing
from bench.collection import Collection, engine_url
from bench.data import Item, corpus
from bench.speed import seconds, show
from bench.timing import System, Times, descriptions, race, title_queries
from bench.usage import import_usage, usage
from papersearch.sentences import split_sentences

A_DAY = 1500


def invented(real: list[Item], count: int, seed: int) -> Iterator[Item]:
    """Each paper has half a title from each of two real ones, and a third of an abstract from each
    of three. Half of its authors are real, and the others pair a real given and family name."""
    chance = random.Random(seed)
    sentences = [list(split_sentences(paper["abstract"])) for paper in real]
    names = [name.split() for paper in real for name in paper["authors"] if " " in name.strip()]
    for number in range(count):
        chosen = chance.sample(range(len(real)), 3)
        model, other = real[chosen[0]], real[chosen[1]]
        start, end = model["title"].split(), other["title"].split()
        thirds = (sentences[at][part::3] for part, at in enumerate(chosen))
        yield {
            "id": f"invented:{seed}:{number}",
            "title": " ".join(start[: -(-len(start) // 2)] + end[len(end) // 2 :]),
            "abstract": " ".join(one.strip() for third in thirds for one in third),
            "authors": [
                name if place % 2 else f"{chance.choice(names)[0]} {chance.choice(names)[-1]}"
                for place, name in enumerate(model["authors"][:30])
            ],
            **{key: model.get(key) for key in ("area", "subarea", "venue", "year")},
        }


def measure(url: str, count: int) -> None:
    real = [paper for paper in corpus() if all(map(paper.get, ("abstract", "title", "authors")))]
    library = Collection("million", url, lambda: invented(real, count, 0))
    load(library)
    searches(library, real)
    upkeep(library, real)
    library.clear()


def load(library: Collection) -> None:
    print(f"Import: {import_usage(library)}; {library.sizes()}", flush=True)
    merging = seconds(library.join_segments)
    print(f"Joining the segments, as the worker would: {merging:.0f} s", flush=True)
    print(f"Stand-in vectors: {seconds(partial(stand_ins.fill, library)):.0f} s", flush=True)


def upkeep(library: Collection, real: list[Item]) -> None:
    library.run("follow", "add", "arxiv:cs.LG")
    with announcing(invented(real, A_DAY, 1)) as mirror:
        fetch = usage(library, "follow", "run", PAPERSEARCH_MIRROR=mirror)
    print(f"A day's fetch of {A_DAY:,}: {fetch}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        backup = Path(folder, "backup.gz")
        print(
            f"Backup: {usage(library, 'backup', str(backup))}; {backup.stat().st_size >> 20} MB",
            flush=True,
        )
    print(f"Reindex: {usage(library, 'reindex')}", flush=True)


def searches(library: Collection, real: list[Item]) -> None:
    words = title_queries(real, 800)
    names = list(dict.fromkeys(p["authors"][0][:4] for p in real[::50]))
    library.cache_answers(False)
    with library.serving(vectors=True, worker=False) as (site, _):

        def timed(name: str, system: System, texts: list[str], warming: int) -> None:
            show(name, race({"": system}, texts[:warming], texts[warming:]))

        def search(text: str) -> bytes:
            return site.get("/api/search", q=text)

        timed("Keywords, re-ranked, with facets", search, words, 500)
        timed("The same as an HTML page", lambda text: site.get("/", q=text), words[400:], 100)
        matches = Times([orjson.loads(search(text))["total"] for text in words[500:]])
        print(f"  matches: p50 {matches.percentile(0.5):,}, p95 {matches.percentile(0.95):,}")
        timed("Descriptions", search, descriptions(), 20)
        years = list(map(str, range(2015, 2027))) * 2
        timed("No query, one year", lambda year: site.get("/api/search", year=year), years, 0)
        timed("Author box", lambda name: site.get("/api/people", name=name), names[:400], 100)
        for number, hit in enumerate(orjson.loads(search(words[0]))["hits"]):
            verdict = {"verdict": "skip" if number % 2 else "keep"}
            site.send("PATCH", f"/api/papers/{hit['id']}/mark", verdict)
        timed("Recommendations", lambda _: site.get("/api/recommendations"), [""] * 12, 2)


if __name__ == "__main__":
    with engine_url() as address:
        measure(address, int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
