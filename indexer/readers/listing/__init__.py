"""A pasted listing: papers with no labels, among whatever else was on the page.

The text is cut into `blocks`, and each is scored for each role (`weighing`). The order of roles
that repeats is the `pattern`. What fits it makes `drafts`, less the page's `frame`, and the
`remainder` is reported.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from indexer.readers.entries import Entry, Problem, Reader
from indexer.readers.leftovers import note_left_out, quoted
from indexer.readers.listing import frame, furniture, pattern, remainder, titles
from indexer.readers.listing.blocks import blocks_in
from indexer.readers.listing.drafts import Draft
from indexer.readers.listing.pattern import ABSTRACT, TITLE, Pattern
from indexer.readers.listing.weighing import weigh
from indexer.readers.source import Source
from papersearch.errors import InputError
from papersearch.messages import Message


def read(source: Source) -> Iterator[Entry | Problem]:
    blocks = blocks_in(source.text().split("\n"), source.columns)
    furniture.trim(blocks)
    weigh(blocks)
    found, fitting = pattern.find(blocks)
    papers, framing = frame.without_frame([Draft(blocks, found, parts) for parts in fitting])
    whole = [draft for draft in papers if not draft.fault]
    bare = titles.bare_titles(blocks)
    if len(bare) > 2 * sum(draft.is_research for draft in whole) + 1 or not _are_papers(whole):
        papers, framing = [Draft(blocks, Pattern((TITLE,)), {TITLE: [at]}) for at in bare], []
    if not papers:
        raise no_papers(source)
    return _read(papers, framing, source)


def no_papers(source: Source) -> InputError:
    return InputError(
        "{file}: no papers found, because nothing in this text repeats as a list of papers does. "
        "We read copied paper pages (authors with a title or an abstract), lists of titles, "
        "Markdown paper lists, tables with a title column, BibTeX, RIS and JSON.",
        file=source.name,
    )


def _are_papers(drafts: Sequence[Draft]) -> bool:
    """Whether many drafts are plainly research. One alone must hold much of the text's prose."""
    evident = sum(draft.is_research for draft in drafts)
    if evident != 1:
        return evident * 3 >= max(1, len(drafts))
    taken = {at for draft in drafts for at in draft.places}
    sizes = Counter[bool]()
    for at, block in enumerate(drafts[0].blocks):
        sizes[at in taken] += len(block.text) * (at in taken or block.role is ABSTRACT)
    return len(drafts) < 4 and sizes[True] > sizes[False] / 2


def _read(papers: list[Draft], framing: list[Draft], source: Source) -> Iterator[Entry | Problem]:
    blocks = papers[0].blocks
    frame.drop_footer(papers)
    frame.drop_odd_areas(papers)
    doubts = [
        (
            draft.first.line,
            Message(
                "{text} is read as a title, though most papers here have none",
                text=quoted(draft.text(TITLE)),
            ),
        )
        for draft in frame.settle_rare_titles(papers)
    ]
    extras = remainder.labelled(papers)
    items = [d.entry(blocks[at] for at in extras.get(n, ())) for n, d in enumerate(papers)]
    rest = set(range(len(blocks))).difference(*extras.values(), *(d.places for d in papers))
    for stray in remainder.strays(papers, framing, sorted(rest)):
        cause = stray.fault or Message(
            "this is not laid out like the other papers (it reads {text})",
            text=quoted(stray.first.text),
        )
        items.append(Problem(stray.first.line, cause))
        rest.difference_update(stray.places)
    if rest != {0} or len(blocks[0].text) > 30:  # A short heading alone is not worth a remark.
        note_left_out(source, [blocks[at].text for at in sorted(rest)])
    for line, doubt in sorted([*doubts, *remainder.doubts(papers, framing)]):
        source.note(
            Message("{file}, line {line}: {doubt}.", file=source.name, line=line, doubt=doubt)
        )
    yield from sorted(items, key=lambda item: item.line)


READER = Reader(
    Message("a listing of areas, authors and abstracts", on_page="conference listing"),
    lambda source: True,
    read,
)
