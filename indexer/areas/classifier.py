"""Kernel ridge regression from a paper's words, authors and vector to its subarea.

Its leave-one-out scores come in closed form. From them a logistic regression and a forest learn
how likely each area is, and so how sure the model must be to be right often enough in this library.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.sparse import csr_matrix
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from papersearch.llm.encoder import Vector
from papersearch.papers.names import name_key
from papersearch.papers.paper import Paper, Placing
from papersearch.search.ranking import features

#: The share of inferred areas, and of inferred subareas, that should be right.
PRECISION = 0.8
RIDGE = 0.8
#: What shared authors count for beside shared words.
AUTHORS = 0.6
#: A paper is far if its words are less like the nearest examples' than those of nearly every
#: example are. A mean cosine of `NEAR` is never far.
NEIGHBOURS, FARTHEST_PERCENT, NEAR = 5, 2, 0.06
#: Preprints in the examples' own field share fewer words with them than they do with each other.
LEEWAY = 0.85
_BLOCK = 500


class Classifier:
    """`examples` have areas, of at least two kinds. `vectors` has no columns without a model."""

    def __init__(self, examples: Sequence[Paper], vectors: Vector) -> None:
        given = [Placing(paper.record.area or "", paper.record.subarea) for paper in examples]
        self._placings = list(dict.fromkeys(given))
        areas = list(dict.fromkeys(one.area for one in given))
        self._area_of = np.array([areas.index(one.area) for one in self._placings])
        column = {one: at for at, one in enumerate(self._placings)}
        truth = np.array([column[one] for one in given])

        counts = features.counted(examples)
        self._weighting, self._centre = features.weighting(counts), vectors.mean(axis=0)
        self._words = self._weighting.transform(counts).T.tocsr()
        self._authors = _authors(examples).T.tocsr()
        self._meanings = features.centred(vectors, self._centre)
        kernel, nearness = self._compare(examples, vectors, but_nearest=1)
        self._near = min(NEAR, LEEWAY * float(np.percentile(nearness, FARTHEST_PERCENT)))

        kernel[np.diag_indices_from(kernel)] += RIDGE
        inverse = inv(kernel.T, overwrite_a=True, check_finite=False)
        targets = (truth[:, None] == np.arange(len(column))).astype(np.float32)
        self._weights = inverse @ targets
        left_out = targets - self._weights / inverse.diagonal()[:, None]

        summed, right = self._by_area(left_out), self._area_of[truth]
        self._odds = LogisticRegression(max_iter=300).fit(summed, right)
        self._forest = ExtraTreesClassifier(
            min_samples_leaf=5, bootstrap=True, oob_score=True, random_state=0
        ).fit(summed, right)
        best, sureness, lead = self._choose(left_out, self._forest.oob_decision_function_)
        self._sure = max(0.5, _threshold(sureness, self._area_of[best] == right))
        told = (sureness >= self._sure) & [bool(self._placings[at].subarea) for at in best]
        self._clear = _threshold(lead[told], (best == truth)[told])

    def place(self, papers: Sequence[Paper], vectors: Vector) -> list[Placing | None]:
        kernel, nearness = self._compare(papers, vectors)
        scores = kernel @ self._weights
        votes = self._forest.predict_proba(self._by_area(scores))
        best, sureness, lead = self._choose(scores, votes)
        is_sure = (sureness >= self._sure) & (nearness >= self._near) & (nearness > 0)
        return [
            (one if is_clear else Placing(one.area)) if sure else None
            for one, sure, is_clear in zip(
                (self._placings[at] for at in best), is_sure, lead >= self._clear, strict=True
            )
        ]

    def _compare(
        self, papers: Sequence[Paper], vectors: Vector, but_nearest: int = 0
    ) -> tuple[Vector, Vector]:
        """Each paper's likeness to each example, and its nearness in words to the nearest few."""
        kernel = np.empty((len(papers), len(self._meanings)), np.float32)
        nearness = np.empty(len(papers), np.float32)
        for start in range(0, len(papers), _BLOCK):
            at = slice(start, start + _BLOCK)
            words = self._weighting.transform(features.counted(papers[at]))
            kernel[at] = (words @ self._words).toarray()
            nearest = np.sort(kernel[at])[:, ::-1][:, but_nearest : but_nearest + NEIGHBOURS]
            nearness[at] = nearest.mean(axis=1)
            kernel[at] += AUTHORS * (_authors(papers[at]) @ self._authors).toarray()
            cosines = features.centred(vectors[at], self._centre) @ self._meanings.T
            kernel[at] += np.exp(4 * (cosines - 1))
        return kernel, nearness

    def _by_area(self, scores: Vector) -> Vector:
        """Each area's subareas: their sum, and the best of them."""
        parts = [scores[:, self._area_of == area] for area in range(self._area_of.max() + 1)]
        columns = [part.sum(axis=1) for part in parts] + [part.max(axis=1) for part in parts]
        found: Vector = 4 * np.column_stack(columns)
        return found

    def _choose(self, scores: Vector, votes: Vector) -> tuple[NDArray[np.intp], Vector, Vector]:
        """The likeliest area's best subarea, that area's chance, and that subarea's lead."""
        chances = (self._odds.predict_proba(self._by_area(scores)) + votes) / 2
        within = np.where(self._area_of == chances.argmax(axis=1)[:, None], scores, -np.inf)
        second, first = np.sort(within)[:, -2:].clip(0).T
        return within.argmax(axis=1), chances.max(axis=1), first - second


def _authors(papers: Sequence[Paper]) -> csr_matrix:
    names = (map(name_key, paper.record.authors) for paper in papers)
    return normalize(FeatureHasher(input_type="string", alternate_sign=False).transform(names))


def _threshold(sureness: Vector, is_right: NDArray[np.bool_]) -> float:
    """The least sureness above which enough of the answers are right, by a standard error."""
    order = np.argsort(-sureness, kind="stable")
    answers = np.arange(1, len(order) + 1)
    share = is_right[order].cumsum() / answers
    enough = np.flatnonzero(share - np.sqrt(share * (1 - share) / answers) >= PRECISION)
    return float(sureness[order[enough[-1]]]) if len(enough) else np.inf
