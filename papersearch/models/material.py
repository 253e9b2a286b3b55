"""What a model is given of a paper."""

from zlib import crc32

from papersearch.markup import plain
from papersearch.paper import Paper


def title_and_abstract(paper: Paper) -> tuple[str, str]:
    """As plain text. A stand-in heading is no title."""
    return paper.heading if paper.record.title else "", plain(paper.record.abstract or "")


def hash_of(texts: tuple[str, str]) -> int:
    """Stored with what was made of the texts, to tell when they have changed."""
    return crc32("\n".join(texts).encode())
