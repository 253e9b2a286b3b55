"""Reads the items of a Markdown list that are papers, and any tables of papers beside them."""

import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from indexer.readers.entries import Entry, Problem, Reader
from indexer.readers.labelled import labels
from indexer.readers.leftovers import note_left_out, quoted
from indexer.readers.listing import signs
from indexer.readers.listing.titles import is_title
from indexer.readers.paper_list import inline
from indexer.readers.paper_list.citation import Citation, cited
from indexer.readers.paper_list.outline import Outline
from indexer.readers.source import Source
from indexer.readers.tables import pipes
from indexer.readers.values import entry_from
from papersearch.messages import Message

_BULLET = re.compile(r"([ \t]{0,20})(?:[-*+]|\d{1,5}[.)])[ \t]+(?:\[[ xX]\] )?(?=\S)")
# With no bullet, a paragraph that opens in bold or with a link is an item.
_OPENER = re.compile(r"(?:\[\d{1,4}\] ?)?(?:\*\*|<b>|<strong>|\[[^\[\]]{20,400}\]\()")
_TO_SECTION = re.compile(r"[*\s]*\[[^\[\]]*+\]\(#[^()]*+\)[*\s]*")
_SAMPLE = 150


@dataclass
class _Item:
    line: int
    indent: int
    lines: list[str]
    section: int
    is_housekeeping: bool
    #: The fields that its headings give.
    fields: dict[str, str]


def recognises(source: Source) -> bool:
    """Many items are evidently papers, and the items are much of the text."""
    lines = list(enumerate(source.head.split("\n")[:2000], 1))
    items = list(islice((i for i in _items(lines, source) if not i.is_housekeeping), _SAMPLE))
    labelled = [item for item in items if _is_labelled(item, source)]
    citations = [cited(i.lines, source.columns) for i in items if not _is_labelled(i, source)]
    papers = [citation for citation in citations if citation.is_evident]
    # Plain numbered titles, with authors and abstracts beneath, are a copied page.
    cited_fully = sum(p.is_marked or bool(p.links) or "year" in p.offers for p in papers)
    if len(papers) <= len(labelled) or cited_fully * 2 < len(papers):
        return False
    end = items[-1].line if len(items) == _SAMPLE else len(lines)
    shown = (line for _, line in Outline().follow(lines[:end]))
    size = sum(len(line) for line in shown if not line.startswith(("|", "<")))
    share = sum(len(line) for item in items for line in item.lines) / max(1, size)
    is_most = len(papers) * 2 >= len(items) and share > 0.4
    return is_most or (len(papers) > 4 and share > 0.25) or pipes.has_papers(source)


def read(source: Source) -> Iterator[Entry | Problem]:
    return heapq.merge(_listed(source), pipes.entries(source), key=lambda item: item.line)


def _listed(source: Source) -> Iterator[Entry | Problem]:
    left: list[str] = []
    for _, group in groupby(_items(source.lines(), source), key=lambda item: item.section):
        section = [(item, cited(item.lines, source.columns)) for item in group]
        among_papers = sum(citation.is_evident for _, citation in section) * 2 >= len(section)
        for item, citation in section:
            text = inline.unmarked(inline.normalised(item.lines[0]))
            is_paper = citation.is_evident or (among_papers and _may_be_paper(citation))
            if is_paper and not item.is_housekeeping:
                for name, value in item.fields.items():
                    citation.add(name, value)
                yield entry_from(item.line, citation.offers)
            elif among_papers and not item.is_housekeeping and citation.links:
                cause = Message(
                    "no title was found in this item (it reads {text})", text=quoted(text)
                )
                yield Problem(item.line, cause)
            else:
                left.append(text)
    note_left_out(source, left)


def _is_labelled(item: _Item, source: Source) -> bool:
    """Whether an item is a field, such as "- Authors: …", of a paper that a heading names."""
    label = labels.label_on(item.lines[0], source.columns)
    return bool(label and label.field)


def _may_be_paper(citation: Citation) -> bool:
    has_details = citation.offers.keys() & {"authors", "year", "venue"}
    return is_title(citation.title) or bool(citation.title and has_details)


def _items(lines: Iterable[tuple[int, str]], source: Source) -> Iterator[_Item]:
    outline = Outline()
    item: _Item | None = None
    blank = True
    for number, line in outline.follow(lines):
        bullet = _BULLET.match(line)
        text = line[bullet.end() :] if bullet else line.strip()
        if not text:
            blank = True
            continue
        indent = len(line[:40].expandtabs(4)) - len(line[:40].expandtabs(4).lstrip())
        opens = bool(bullet or (not indent and _OPENER.match(text) and (blank or not item)))
        ends = text == "#" or text.startswith("|") or bool(labels.RULE.fullmatch(text))
        if item and not ends and _is_beneath(item, text, indent, opens, blank, source):
            item.lines.append(text)
        else:
            if item:
                yield item
            item = None
            if opens and not ends and not _TO_SECTION.fullmatch(text):
                where = outline.section, outline.is_housekeeping, outline.fields
                item = _Item(number, indent if bullet else -1, [text], *where)
        blank = False
    if item:
        yield item


def _is_beneath(
    item: _Item, text: str, indent: int, opens: bool, blank: bool, source: Source
) -> bool:
    """Whether a line belongs to `item`. Beneath a mere topic, a nested item is its own."""
    if not opens:
        is_detail = text[0] in "*_[>" or signs.is_names(text[:3000])
        return indent > max(0, item.indent) or not blank or (is_detail and len(item.lines) < 4)
    if indent <= item.indent + (item.indent >= 0) or (
        item.indent < 0 and _OPENER.match(text) and blank
    ):
        return (
            indent == 0 and text.startswith("**") and signs.is_names(inline.unmarked(text[:3000]))
        )
    own = cited([text], source.columns)
    if labels.label_on(text, source.columns) and not own.is_marked:
        return not (own.is_evident and is_title(own.title))
    return not (own.is_evident and signs.as_title(own.title) > 1) and len(item.lines) < 20


READER = Reader(Message("a Markdown list", on_page="Markdown list"), recognises, read)
