"""The tables as they are now. A change here needs a migration; a test compares the two."""

from papersearch.store.schema import assistance, digests, following, triage, uploads
from papersearch.store.schema.accounts import login_attempts, members, tokens
from papersearch.store.schema.base import metadata
from papersearch.store.schema.citations import citation_keys
from papersearch.store.schema.library import (
    edits,
    identity,
    imports,
    match_keys,
    pairs,
    papers,
    records,
    sightings,
    spellings,
)
from papersearch.store.schema.search import embedding, terms, vectors

__all__ = [
    "assistance",
    "citation_keys",
    "digests",
    "edits",
    "embedding",
    "following",
    "identity",
    "imports",
    "login_attempts",
    "match_keys",
    "members",
    "metadata",
    "pairs",
    "papers",
    "records",
    "sightings",
    "spellings",
    "terms",
    "tokens",
    "triage",
    "uploads",
    "vectors",
]
