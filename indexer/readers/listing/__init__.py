"""A pasted listing: for each paper an area, perhaps a title, the authors and an abstract.

Nothing but the text says which line is which, and any blank line may be missing. So each line
gets a cost for each role (`lines`), and the cheapest reading of the whole file wins (`roles`).
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from indexer.readers.entries import Entry, Problem, Reader, make_entry
from indexer.readers.listing.lines import Line, Role, area_parts, describe
from indexer.readers.listing.roles import assign_roles
from indexer.readers.source import Source
from papersearch.folding import CJK

_CJK_EDGE = re.compile(f"[{CJK}\u3000-\u303f\uff00-\uffef]")
_NUMBERING = re.compile(r"^(?:\[\d{1,5}\]|\d{1,5}[.)、])\s+")


@dataclass
class _Draft:
    line: int
    parts: dict[Role, list[Line]] = field(default_factory=dict)

    def text(self, role: Role) -> str | None:
        return _unwrapped(self.parts[role]) if role in self.parts else None


def read(source: Source) -> Iterator[Entry | Problem]:
    drafts: list[_Draft] = []
    for line, role, starts_record in assign_roles(describe(source.text().split("\n"))):
        if starts_record:
            drafts.append(_Draft(line.number))
        drafts[-1].parts.setdefault(role, []).append(line)
    _drop_headers(drafts)
    return map(_entry, drafts)


def _drop_headers(drafts: list[_Draft]) -> None:
    """A line that opens the file is no title if it recurs, or if the other papers have none."""
    titles = Counter(draft.text(Role.TITLE) for draft in drafts if Role.TITLE in draft.parts)
    if not drafts or next(iter(drafts[0].parts)) is not Role.TITLE:
        return
    header = drafts[0].text(Role.TITLE)
    alone = len(drafts[0].parts) == 1
    if alone or titles[header] > 1 or (len(titles) == 1 and len(drafts) > 2):
        for draft in drafts:
            if draft.text(Role.TITLE) == header:
                del draft.parts[Role.TITLE]
        drafts[:] = [draft for draft in drafts if draft.parts]


def _entry(draft: _Draft) -> Entry | Problem:
    title, authors, abstract = map(draft.text, (Role.TITLE, Role.AUTHORS, Role.ABSTRACT))
    if not authors:
        start = (title or abstract or draft.text(Role.AREA) or "")[:40]
        lacks = "line of authors" if title or abstract else "authors and no abstract"
        return Problem(draft.line, f"the record has no {lacks} (it reads “{start}…”)")
    if not title and not abstract:
        return Problem(draft.line, f"the record by “{authors[:40]}…” has no abstract")
    area, subarea = area_parts(draft.text(Role.AREA) or "")
    return make_entry(
        draft.line,
        title=title and _NUMBERING.sub("", title),
        authors=authors,
        abstract=abstract,
        area=area,
        subarea=subarea,
    )


def _unwrapped(lines: list[Line]) -> str:
    pieces = [lines[0].text]
    for line in lines[1:]:
        left, right = pieces[-1], line.text
        broken_word = re.search(r"[^\s-][-‐]+$", left[-4:]) and not re.match(
            r"(?:and|or|to|vs\.?) ", right
        )
        broken_dash = re.match(r"--+\w", right)
        cjk = _CJK_EDGE.match(left[-1]) and _CJK_EDGE.match(right[0])
        pieces += ["" if broken_word or broken_dash or cjk else " ", right]
    return "".join(pieces)


READER = Reader("a listing of areas, authors and abstracts", lambda source: True, read)
