"""Papers near in meaning to a keyword query that finds few. They are in no count."""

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
    matches: list[int] | None,
) -> list[int]:
    """The positions of papers that pass `filters` and do not match. Those that use another
    name for the query's term come first, and then the nearest in meaning. `matches` are the
    positions of all that match, the best first, if they are at hand."""
    others = {"filter": filters, "must_not": matching}
    found: list[int] = []
    for term in neighbours().get(english_key(meaning.text(translated=True)), ()):
        found += engine.positions(cluster, {"bool": others | {"must": phrase(term, TEXT)}}, 2)
    if matrix and vector is not None and len(vector) == matrix.rows.shape[1]:
        matches = list(engine.positions(cluster, matching, FEW)) if matches is None else matches
        near = _near(matrix, vector, matches[:EXAMPLES], 1000 if filters else FEW + 4 * MOST)
        near = [at for at in near if at not in matches]
        if near and filters:
            among = {"must": {"terms": {"position": near}}}
            passing = engine.positions(cluster, {"bool": others | among}, len(near))
            near = [at for at in near if at in passing]
        found += near
    return list(dict.fromkeys(found))[:MOST]


def _near(matrix: Snapshot, vector: Vector, examples: list[int], most: int) -> list[int]:
    # Two words say little to a small model. The papers that have them say what they mean.
    meant = matrix.vectors(np.array(examples, np.intp)).sum(axis=0)
    vector = vector + 2 * meant / (np.linalg.norm(meant) or 1)
    vector /= np.linalg.norm(vector)
    if not (around := matrix.nearest(vector, most)):
        return []
    similarity = matrix.vectors(around.positions) @ vector
    least = max(NEAR, around.mean + 0.3 * (around.best - around.mean))
    return list(around.positions[similarity >= least].tolist())
