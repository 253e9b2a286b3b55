"""A list of bare titles, one to a line."""

import re
from collections.abc import Sequence

from indexer.readers.listing import signs, vocabulary
from indexer.readers.listing.blocks import Block
from indexer.readers.listing.signs import Role
from papersearch.folding import HAS_CJK

_ERRAND = re.compile(
    r"(?:add|ask|book|buy|call|check|clean|create|e-?mail|finish|fix|install|make|order|pay|prepare"
    r"|remove|renew|run|send|submit|update|use|write)s? |todo|step \d|chapter \d"
    r"|[买去给把请]|完成|提交|准备|联系|整理|修改|第.{1,3}[章节步]",
    re.IGNORECASE,
)


def is_title(text: str) -> bool:
    """Whether `text` is a paper's title on its own evidence, with no authors to vouch for it."""
    if signs.as_title(text) < 2.5 or (_ERRAND.match(text) and signs.capital_share(text) < 0.8):
        return False
    if signs.length(text) > 30:
        return False
    if HAS_CJK.match(text):
        return vocabulary.is_topic(text)
    words = re.findall(r"[^\W\d_]+", text)
    long = sum(len(word) > 6 for word in words)
    return not text.islower() and long + vocabulary.is_topic(text) >= 2 and long * 4 >= len(words)


def bare_titles(blocks: Sequence[Block]) -> list[int]:
    """The places of the titles, if most of the text is titles."""
    lines = [at for at, block in enumerate(blocks) if max(block.scores.values()) > -10]
    sure = [at for at in lines if blocks[at].scores[Role.TITLE] > 1 and is_title(blocks[at].text)]
    if not sure:
        return []
    body = [at for at in lines if sure[0] <= at <= sure[-1] and not blocks[at].is_heading]
    size = sum(len(blocks[at].text) for at in lines)
    if len(sure) < 0.6 * len(body) or sum(len(blocks[at].text) for at in sure) < size / 2:
        return []
    if len(sure) < 3 and not all(vocabulary.is_topic(blocks[at].text) for at in sure):
        return []
    # With no frame around the list, its first and last lines are titles like the others.
    framed = len(lines) - len(body) > 2 or len(lines) < len(blocks)

    def fits(at: int) -> bool:
        block = blocks[at]
        least = -5 if sure[0] <= at <= sure[-1] else 3 if framed or at < sure[0] else 1
        is_other = block.role in (Role.AREA, Role.ABSTRACT) or block.scores[Role.AUTHORS] > 4
        weak = signs.length(block.text) < 7 and vocabulary.PAGE.search(block.text)
        return block.scores[Role.TITLE] >= least and not (block.is_heading or is_other or weak)

    return sorted({at for at in sure if not blocks[at].is_heading} | set(filter(fits, lines)))
