"""Papers near in meaning to a keyword query that finds few. They are in no count."""

from typing import Any

import numpy as np

from papersearch.cluster import Cluster
from papersearch.encoder import Vector
from papersearch.search import engine
from papersearch.search.chinese.glossary import english_key, neighbours
from papersearch.search.engine.clauses import TEXT, Clause, phrase
from papersearch.search.query.interpretation import Interpretation
from papersearch.search.ranking.matrix import Snapshot

FEW = 60
MOST = 8
NEAR = 0.3
EXAMPLES = 10


def related(
    cluster: Cluster,
    meaning: Interpretation,
    matching: Clause,
    filters: list[Clause],
    matrix: Snapshot | None,
    vector: Vector | None,
) -> list[dict[str, Any]]:
    """The engine's hits for papers that pass `filters` and do not match. Those that use another
    name for the query's term come first, and then the nearest in meaning."""
    others = {"filter": filters, "must_not": matching}
    found: list[int] = []
    for term in neighbours().get(english_key(meaning.text(translated=True)), ()):
        found += engine.positions(cluster, {"bool": others | {"must": phrase(term, TEXT)}}, 2)
    if (
        matrix
        and vector is not None
        and (near := _near(cluster, matrix, vector, matching, filters))
    ):
        among = {"must": {"terms": {"position": near}}}
        passing = engine.positions(cluster, {"bool": others | among}, len(near))
        found += (at for at in near if at in passing)
    return engine.hits_at(cluster, list(dict.fromkeys(found))[:MOST])


def _near(
    cluster: Cluster, matrix: Snapshot, vector: Vector, matching: Clause, filters: list[Clause]
) -> list[int]:
    if len(vector) != matrix.rows.shape[1]:
        return []
    # Two words say little to a small model. The papers that have them say what they mean.
    best = np.array(list(engine.positions(cluster, matching, EXAMPLES)), np.intp)
    examples = matrix.vectors(best).sum(axis=0)
    vector = vector + 2 * examples / (np.linalg.norm(examples) or 1)
    vector /= np.linalg.norm(vector)
    if not (around := matrix.nearest(vector, 1000 if filters else FEW + 4 * MOST)):
        return []
    similarity = matrix.vectors(around.positions) @ vector
    least = max(NEAR, around.mean + 0.3 * (around.best - around.mean))
    return list(around.positions[similarity >= least].tolist())
