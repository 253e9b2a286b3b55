"""How well themes agree with the subareas that authors chose at two conferences, and their time."""

import time
from dataclasses import replace

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from bench.collection import Collection, engine_url
from bench.data import iclr_2024, json_lines
from papersearch.db import Store
from papersearch.engine.cluster import Cluster
from papersearch.lists import themes
from papersearch.search.parameters import Restriction, Search
from papersearch.search.searcher import Searcher


def agreement(searcher: Searcher) -> None:
    """Themes never see a paper's subarea."""
    scores, sizes = {}, []
    for area in searcher.search(Search()).facets["area"]:
        found = themes.of_search(searcher, Search(filters={"area": (str(area.value),)}))
        pairs = [
            (p.record.subarea, one.id) for one in found for p in one.papers if p.record.subarea
        ]
        if pairs:
            scores[area.value] = adjusted_mutual_info_score(*zip(*pairs, strict=True))
            sizes.append(len(pairs))
    each = list(scores.values())
    print(f"  by paper {np.average(each, weights=sizes):.3f}, by area {np.mean(each):.3f}")
    print("  " + ", ".join(f"{area} {score:.2f}" for area, score in scores.items()))


def times(searcher: Searcher) -> None:
    every = searcher.all_ids(Search())
    for size in (200, 1000, len(every) - 5):
        taken = []
        for start in range(5):  # Each set is new, so that no cache answers.
            search = Search(restriction=Restriction(frozenset(every[start : start + size])))
            started = time.perf_counter()
            themes.of_search(searcher, search)
            taken.append(time.perf_counter() - started)
        print(f"{size:,} papers: median {np.median(taken):.2f} s, slowest {max(taken):.2f} s")


def main() -> None:
    with engine_url() as url:
        icml = Collection("themes", url, lambda: json_lines("corpus/icml2026.jsonl.gz"))
        measure("ICML 2026", icml)
        with Store(icml.settings) as store:
            times(Searcher(Cluster(icml.settings), store))
        measure("ICLR 2024", Collection("iclr", url, iclr_2024))


def measure(title: str, conference: Collection) -> None:
    conference.load(vectors=True)
    without = replace(conference.settings, model=None)
    for name, settings in (("words alone", without), ("with vectors", conference.settings)):
        with Store(settings) as store:
            print(f"{title}, {name}, adjusted mutual information:")
            agreement(Searcher(Cluster(settings), store))


if __name__ == "__main__":
    main()
