"""Takes back what fitted the pattern only by chance: the page's heading, menu and footer."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from indexer.readers.listing import signs, vocabulary
from indexer.readers.listing.drafts import Draft
from indexer.readers.listing.pattern import ABSTRACT, AREA, AUTHORS, TITLE, one_offs, strength
from indexer.readers.listing.weighing import stems


def without_frame(drafts: list[Draft]) -> tuple[list[Draft], list[Draft]]:
    """The drafts that are papers, whole or broken, and those that are the frame."""
    if not drafts:
        return [], []
    usual = median(strength(draft.blocks, draft.parts) for draft in drafts)
    gaps = [one_offs(one.blocks, one.parts, other.parts) for one, other in pairwise(drafts)] or [0]
    usual_gap = median(gaps)

    def belongs(draft: Draft, gap: int) -> bool:
        is_weak = strength(draft.blocks, draft.parts) < 0.75 * usual
        is_apart = gap > usual_gap or (gap < usual_gap and len(drafts) > 4)
        # Two phrases of a menu make a short title and a sole author.
        is_menu = draft.score(AUTHORS) < 4 and len(drafts) > 1
        return draft.is_sound and (draft.is_research or not (is_weak and (is_apart or is_menu)))

    start = next((n for n, d in enumerate(drafts) if belongs(d, [*gaps[n : n + 1], 0][0])), None)
    ends = (n for n in reversed(range(len(drafts))) if belongs(drafts[n], gaps[max(0, n - 1)]))
    inner = range(0) if start is None else range(start, next(ends, start) + 1)
    # Where pages are pasted one after another, the frame comes again between the papers.
    copies = Counter(map(wording, drafts))
    papers: list[Draft] = []
    frame: list[Draft] = []
    for n, draft in enumerate(drafts):
        is_repeat = copies[wording(draft)] > 1 and not draft.is_research and not draft.is_sound
        (papers if n in inner and not is_repeat else frame).append(draft)
    return papers, frame


def wording(draft: Draft) -> tuple[str, str]:
    return draft.text(AUTHORS), draft.text(ABSTRACT)[:50]


def drop_footer(papers: Sequence[Draft]) -> None:
    """The prose of a footer can follow the last abstract with nothing between."""
    *others, last = (draft.parts.get(ABSTRACT, []) for draft in papers)
    blocks = papers[0].blocks
    divided = sum(len(places) > 1 for places in others) * 2 > len(others) or not others
    known = stems(blocks[last[0]].text) if last else set()
    for count, at in enumerate(last[1:], 1):
        text = blocks[at].text
        own = stems(text)
        belongs = signs.is_research(text) or len(own & known) * 3 > len(own)
        is_foreign = vocabulary.EVERYDAY.search(text[:1000]) or not signs.ends_sentence(text)
        if not belongs and (is_foreign or not divided):
            del last[count:]
            return
        known |= own


def drop_odd_areas(papers: Sequence[Draft]) -> None:
    """A word of the page's menu can look like an area, where no pattern says that it is."""
    blocks, is_expected = papers[0].blocks, papers[0].pattern.expects(AREA)
    # A sidebar lists areas too. The first paper's own is the nearest above its authors.
    parts = papers[0].parts
    if parts.keys() >= {AREA, AUTHORS}:
        above = range(parts[AREA][0], parts[AUTHORS][0])
        sure = [at for at in above if blocks[at].scores[AREA] >= signs.SURE_AREA]
        parts[AREA] = [at for at in sure if at not in parts.get(TITLE, ())][-1:] or parts[AREA]
    for draft in () if is_expected and len(papers) > 2 else papers:
        is_named = is_expected and vocabulary.FIELD.search(draft.text(AREA))
        if len(draft.parts) > 1 and draft.score(AREA) < signs.SURE_AREA and not is_named:
            draft.parts.pop(AREA, None)


def settle_rare_titles(papers: Sequence[Draft]) -> list[Draft]:
    """Where titles are too few to be a pattern, a line needs evidence of its own to be one.

    Returns the paper, if any, whose title rests on its place alone.
    """
    pattern, blocks = papers[0].pattern, papers[0].blocks
    is_usual = pattern.expects(TITLE) and sum(TITLE in draft.parts for draft in papers) > 2
    if is_usual or ABSTRACT not in pattern.order:
        return []
    is_framed = papers[0].places[0] > 0
    end = -1
    unrelated: list[tuple[Draft, int]] = []
    for draft in papers:
        if draft.parts.keys() >= {AUTHORS, ABSTRACT} and not _has_own_title(draft, is_framed):
            draft.parts.pop(TITLE, None)
        places = draft.places
        above = range(max(end + 1, places[0] - 1), draft.parts.get(AUTHORS, [0])[0])
        free = [at for at in above if at not in places and blocks[at].role not in (AREA, ABSTRACT)]
        if TITLE not in draft.parts and free and (block := blocks[free[-1]]).scores[TITLE] > -3:
            is_alone = 0 <= end == min(free[0], places[0]) - 1 and len(free) == 1
            is_odd = block.is_heading or block.text.islower() or vocabulary.PAGE.search(block.text)
            if block.echoes[1] > 1.2 and block.scores[TITLE] > 1:
                draft.parts[TITLE] = free[-1:]
            elif is_alone and not is_odd:
                unrelated.append((draft, free[-1]))
        end = places[-1]
    if len(unrelated) != 1 or len(papers) < 4:
        return []
    draft, at = unrelated[0]
    draft.parts[TITLE] = [at]
    return [draft]


def _has_own_title(draft: Draft, is_framed: bool) -> bool:
    if TITLE not in draft.parts or not draft.pattern.expects(TITLE) or draft.is_labelled(TITLE):
        return draft.is_labelled(TITLE)
    block = draft.blocks[draft.parts[TITLE][0]]
    is_subject = block.scores[TITLE] > 1 and bool(vocabulary.FIELD.search(block.text))
    return is_subject or (block.scores[TITLE] > -1 and (block.echoes[1] > 0.4 or not is_framed))
