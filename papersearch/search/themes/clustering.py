"""Groups papers by what they are about. The same papers always give the same groups.

Importing this module loads scikit-learn, which takes a second.
"""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import hstack
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import ThreadpoolController

from papersearch.folding import HAS_CJK
from papersearch.llm.encoder import Vector
from papersearch.papers.paper import Paper
from papersearch.search.overview.phrases import Phrases
from papersearch.search.ranking import features

Groups = NDArray[np.intp]

FEWEST, MOST = 3, 12
#: The dimensions kept of the words, and of words and sentence vectors together. Below `MANY`
#: papers, fewer are kept, since the last would be noise.
OF_WORDS, OF_BOTH, MANY = 60, 24, 1200
#: The length of the words beside the sentence vector's 1.
WORDS = 0.8
#: Each paper is drawn this far towards so many of its nearest neighbours.
PULL, NEIGHBOURS = 0.3, 8
#: One run of k-means depends much on its start, so the last one also sees how these grouped.
TRIALS = (0.7, 1, 1.3, 1.6) * 3

_THREADS = ThreadpoolController()


def placed(papers: Sequence[Paper], phrases: Phrases, vectors: Vector) -> Vector:
    """A point of unit length for each paper. `vectors` has no columns without a model."""
    counts = phrases.counts[: len(papers)] + phrases.counts[len(papers) :]
    if any(HAS_CJK.search(paper.heading) for paper in papers):
        counts = hstack([counts, features.counted(papers)], format="csr")
    shared = np.flatnonzero(np.bincount(counts.indices) > 1)
    kept = min(1, max(0.25, (len(papers) / MANY) ** 0.5))
    with _THREADS.limit(limits=1):  # With more, sums come out in another order each time.
        parts = [np.zeros((len(papers), 1), np.float32)]
        if len(shared):
            words = TfidfTransformer(sublinear_tf=True).fit_transform(counts[:, shared])
            parts.append(WORDS * _centred(_reduced(words, int(kept * OF_WORDS))))
        both = normalize(np.hstack([*parts, _centred(vectors)]))
        points = normalize(_reduced(both, int(kept * OF_BOTH)))
        count = min(NEIGHBOURS, len(points) // (2 * _number(len(points))))
        blocks = np.array_split(points, 1 + len(points) // 500) if count > 1 else []
        nearest = [np.argpartition(-block @ points.T, count)[:, :count] for block in blocks]
    near = normalize(points[np.vstack(nearest)].mean(axis=1)) if nearest else points
    found: Vector = normalize((1 - PULL) * points + PULL * near)
    return found


def grouped(points: Vector) -> Groups:
    """Each point's group. Papers that cannot be told apart give fewer groups."""
    count = _number(len(points))

    def run(rows: Vector, groups: int, **options: int) -> Groups:
        found: Groups = KMeans(min(groups, len(rows)), **options).fit_predict(rows)
        return found

    with _THREADS.limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        trials = [
            run(points, int(count * share), n_init=1, max_iter=30, random_state=seed)
            for seed, share in enumerate(TRIALS)
        ]
        votes = np.hstack([one[:, None] == np.unique(one) for one in trials])
        rows = np.hstack([normalize(votes.astype(np.float32)), points])
        return np.unique(run(rows, count, n_init=6, random_state=0), return_inverse=True)[1]


def _number(papers: int) -> int:
    return min(max(FEWEST, round(papers**0.5 / 1.5)), MOST)


def _reduced(rows: Vector, dimensions: int) -> Vector:
    left, sizes, _ = randomized_svd(rows, min(dimensions, *rows.shape), n_iter=3, random_state=0)
    found: Vector = (left * sizes).astype(np.float32)
    return found


def _centred(rows: Vector) -> Vector:
    return features.centred(rows, rows.sum(axis=0) / max(1, np.count_nonzero(rows.any(axis=1))))
