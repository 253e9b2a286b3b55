"""How many papers get an area that is inferred from ICML 2026, and the right one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from bench.collection import Collection, engine_url
from bench.data import Item, iclr_2024, json_lines
from indexer.areas.classifier import Classifier
from papersearch.db import Store
from papersearch.llm.encoder import Vector
from papersearch.papers import library
from papersearch.papers.paper import Paper, Placing
from papersearch.search.ranking.reranking import Reranker

#: The venue given to some medical papers, which should get no area.
FAR = "far"
#: That of some workshop papers, which stand in for the preprints of cs.LG.
NEW = "new"


def items() -> Iterator[Item]:
    yield from (paper for paper in json_lines("corpus/icml2026.jsonl.gz") if paper.get("area"))
    for paper in iclr_2024():
        yield paper | {"area": paper["area"].replace("Miscellaneous Aspects of", "General")}
    for paper in json_lines("screening/nsaids.jsonl.gz"):
        if paper["title"]:
            yield {"title": paper["title"], "abstract": paper["abstract"], "venue": FAR}
    for paper in islice(json_lines("corpus/icml2026_workshops.jsonl.gz"), 3, None, 6):
        yield {key: paper.get(key) for key in ("title", "authors", "abstract")} | {"venue": NEW}


def scores(model: Classifier, asked: list[Paper], vectors: Vector) -> list[float]:
    """The shares that get an area, the right one, a subarea, and the right one."""
    bare = [replace(p, record=replace(p.record, area=None, subarea=None)) for p in asked]
    placed = list(zip((p.record for p in asked), model.place(bare, vectors), strict=True))
    areas = [guess.area == record.area for record, guess in placed if guess]
    finer = [g == Placing(r.area or "", r.subarea) for r, g in placed if g and g.subarea]
    right, finely = (sum(one) / max(1, len(one)) for one in (areas, finer))
    return [len(areas) / len(asked), right, len(finer) / len(asked), finely]


def measure(every: list[Paper], vectors: Vector) -> None:
    venues = np.array([paper.record.venue for paper in every])

    def among(chosen: NDArray[np.bool_]) -> tuple[list[Paper], Vector]:
        return list(compress(every, chosen)), vectors[chosen]

    is_icml, fifth = venues == "ICML", np.arange(len(every)) % 5
    fifths = [
        scores(Classifier(*among(is_icml & (fifth != at))), *among(is_icml & (fifth == at)))
        for at in range(5)
    ]
    cells = (
        f"{np.mean(one):.1%} ({min(one):.1%} to {max(one):.1%})"
        for one in zip(*fifths, strict=True)
    )
    print("  ICML 2026, held back: area {}, right {}; subarea {}, right {}".format(*cells))
    model = Classifier(*among(is_icml))
    for name, venue in {"ICLR 2024": "ICLR", "Workshop papers": NEW, "Medical papers": FAR}.items():
        share, right, *_ = scores(model, *among(venues == venue))
        told = f", right {right:.1%}" if venue == "ICLR" else ""
        print(f"  {name} ({sum(venues == venue):,}): area {share:.1%}{told}", flush=True)


def main() -> None:
    with engine_url() as url:
        collection = Collection("areas", url, items)
        collection.load(vectors=True)
    with Store(collection.settings) as store:
        (rows,) = library.in_batches(store, library.changed_ids(store, after=0), 10**6)
        matrix = Reranker(collection.settings, store).matrix()
    assert matrix
    every = [row.paper for row in rows if row.paper]
    vectors = matrix.vectors(np.array([row.position for row in rows if row.paper]))
    for name, given in (("With vectors", vectors), ("Words and authors alone", vectors[:, :0])):
        print(name)
        measure(every, given)


if __name__ == "__main__":
    main()
