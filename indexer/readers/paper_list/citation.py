"""Finds the title, authors, venue, year and links in one item of a Markdown list."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from indexer.readers import venues
from indexer.readers.labelled import labels
from indexer.readers.listing import signs, vocabulary
from indexer.readers.paper_list import inline
from indexer.readers.paper_list.inline import GAP, Link
from indexer.readers.people import names_in
from indexer.readers.values import Value

_MAX_LINES = 40
_EDGES = f" .,;:，。；：|-–—·/{GAP}"
_YEAR = re.compile(r"(?<![\d.:/])((?:19|20)\d\d)(?:[./-][01]?\d){0,2}(?![\d]|\.\d)|['’](\d\d)\b")
_SHORT_YEAR = re.compile(r"([A-Za-z]{3,8})[ -]?([012]\d)")
_TIER = re.compile(r"\b(oral|spotlight|poster)\b", re.IGNORECASE)
_AFTER_YEAR = re.compile(r"\W*(?:workshops?|findings|oral|spotlight|poster|highlight)?\W*", re.I)
_MARKED = re.compile(
    rf'["“](?P<quoted>[^"“”]{{8,400}})["”]|(?P<linked>{inline.LINK.pattern})|《(?P<cjk>[^《》]{{2,200}})》'
    r"|\*\*(?P<bold>.{2,500}?)\*\*|__(?P<under>.{2,400}?)__|\*(?P<italic>[^*]{8,400})\*"
)
_BRACKETED = re.compile(r"[(\[（【`]([^()\[\]（）【】`]{2,80})[)\]）】`]")
_FULL_STOP = re.compile(r"(?<=[\w)]{2})(?<!\bvs)(?<!\bJr)(?<!\bSt)\. |。| [-–—|]{1,2} (?=\S)")
_BY = re.compile(r"(?:^|,? )by:? (?=[A-Z])")


@dataclass
class Citation:
    offers: dict[str, list[Value]] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    #: Whether emphasis, quotes or a link set the title off.
    is_marked: bool = False

    @property
    def title(self) -> str:
        return str(self.offers.get("title", [""])[0])

    @property
    def is_evident(self) -> bool:
        """Whether anything but its place in a list says that this is a paper."""
        if not self.title or signs.as_title(self.title) < -2:
            return False
        venue = str(self.offers.get("venue", [""])[0])
        signs_found = (
            2 * any(link.is_to_paper for link in self.links),
            2 * any(map(venues.short_name, re.findall(r"\w+", venue))),
            2 * ("abstract" in self.offers),
            "authors" in self.offers,
            "year" in self.offers,
            vocabulary.is_topic(self.title) and signs.as_title(self.title) >= 3,
        )
        return sum(signs_found) >= 2

    def add(self, name: str, value: Value) -> None:
        if value:
            self.offers.setdefault(name, []).append(value)

    def add_appearance(self, text: str) -> None:
        for name, value in appearance(text).items():
            self.add(name, value)

    def add_links(self) -> None:
        found = [(link.field, link.address) for link in self.links]
        # The title's own link is the paper's, wherever it leads.
        own = [link for link in self.links if not link.field and self.title[:20] in link.label]
        for name, address in found:
            self.add(name or "", address if name else "")
        for address in [link.address for link in own] + [a for n, a in found if n == "pdf_url"]:
            self.add("url", address)


def cited(lines: Sequence[str], columns: Mapping[str, str]) -> Citation:
    """`lines` are an item's own line, and those beneath it."""
    citation = Citation()
    pieces = [piece for line in lines[:_MAX_LINES] for piece in re.split(r"</?br ?/?>", line)]
    for at, raw in enumerate(filter(str.strip, pieces[:_MAX_LINES])):
        line = inline.normalised(raw).removeprefix("> ")
        label = labels.label_on(labels.cleaned(raw), columns) if at else None
        if label and label.field == "abstract":
            citation.add("abstract", label.value)
        elif at and signs.length(line) > 40 and signs.is_research(line):
            citation.add("abstract", labels.cleaned(raw))
        else:
            citation.links += inline.links_in(line)
            if label and label.field:
                _add_labelled(citation, label.field, inline.normalised(label.value))
            elif citation.title or at > 1:
                _add_details(citation, _without_tags(line), is_own_line=True)
            else:
                _add_title(citation, _without_tags(line))
    citation.add_links()
    return citation


def appearance(text: str) -> dict[str, str]:
    """The venue, year and tier in words such as "In CVPR 2023 (Oral)", or nothing."""
    text = re.sub(
        r"^(?:in|at|published in|accepted (?:by|at|to)):? ", "", text.strip(_EDGES), flags=re.I
    )
    tier = _TIER.search(text)
    found = {"decision": tier[1].title()} if tier else {}
    name = _TIER.sub("", text).strip(f"{_EDGES}()")
    short = _SHORT_YEAR.fullmatch(name)
    if year := _YEAR.search(name):
        found["year"] = year[1] or f"{19 if year[2] > '50' else 20}{year[2]}"
        after = name[year.end() :]
        name = name[: year.start()].strip(f"{_EDGES}(") + after * bool(_AFTER_YEAR.fullmatch(after))
        name = name or after
    elif short and venues.short_name(short[1]):
        name, found["year"] = short[1], f"20{short[2]}"
    elif not venues.short_name(name) and not re.fullmatch(r"[A-Z]{3,6}|arXiv\b.{0,30}", name):
        return found
    name = name.strip(f"{_EDGES}()")
    if len(name) > 150 or (vocabulary.CLAUSE.search(name) and name.count(" ") > 2):
        return {}
    return found | (
        {"venue": venues.short_name(name) or name} if re.search(r"[^\W\d]{2}", name) else {}
    )


def _without_tags(line: str) -> str:
    def replaced(link: re.Match[str]) -> str:
        label = inline.unmarked(link[1]).strip("[] ")
        if len(label) < 30 and appearance(label).keys() >= {"venue", "year"}:
            return f"{GAP}{label}{GAP}"
        return GAP if inline.is_tag(label) else link[0]

    line = inline.LINK.sub(replaced, line)
    return re.sub(rf"[\[(【*]{{0,3}}{GAP}(?:[\])】*]{{1,3}}(?!\w))?", _kept_marks, line)


def _kept_marks(found: re.Match[str]) -> str:
    """Brackets and emphasis around a tag go with it. Those of its neighbours stay."""
    before, _, after = found[0].partition(GAP)
    return GAP if before and after else found[0].replace("[", "").replace("]", "")


def _add_title(citation: Citation, line: str) -> None:
    for before, title, after in _marked_titles(line):
        citation.is_marked = True
        citation.add("title", _trimmed(citation, title))
        # A lone word before the title is the method's name.
        is_name = re.fullmatch(r"\W*[\w-]+\W*", before) and not _is_detail(inline.unmarked(before))
        _add_details(citation, after if is_name else f"{before}{GAP}{after}")
        return
    chunks = [part for chunk in _chunks(line) for part in _FULL_STOP.split(chunk)]
    for at, chunk in enumerate(chunks):
        if signs.length(chunk.strip(_EDGES)) > 1 and not _is_detail(chunk):
            _add_details(citation, GAP.join(chunks[:at]))
            citation.add("title", _trimmed(citation, chunk, at_commas=True))
            _add_details(citation, GAP.join(chunks[at + 1 :]))
            return
    _add_details(citation, line)


def _marked_titles(line: str) -> Iterator[tuple[str, str, str]]:
    """Spans that may be the title, the likeliest first, with the text before and after each."""
    short = []
    for span in _MARKED.finditer(line):
        before, after = line[: span.start()], line[span.end() :]
        inner = next(filter(None, span.groupdict().values()))
        text = inline.unmarked(inner).strip(f" {GAP}")
        text = text[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', text) else text
        is_within = re.search(r"[a-z] $", before) or re.match(r" (?!by |in |arxiv)[a-z]", after)
        if not text or _is_detail(text) or (is_within and not span["linked"]):
            continue
        if signs.length(text) > 2:
            yield before, text, after
        elif (
            not re.match(r":? ?\w", inline.unmarked(after))
            or text.endswith(".")
            or appearance(_chunks(after)[0])
        ):
            short.append((before, text, after))
    yield from short


def _trimmed(citation: Citation, title: str, at_commas: bool = False) -> str:
    """`title` without the venue or the authors that stand in it, which go to `citation`."""
    chunks = [chunk for chunk in _chunks(title) if chunk.strip(_EDGES)] or [""]
    title = max(chunks, key=len)
    _add_details(citation, GAP.join(chunk for chunk in chunks if chunk is not title))
    cuts = re.finditer(r"[,，] ?| (?=by )|(?<=[?!]) " if at_commas else r"(?<=\.) ", title[:500])
    for cut in cuts:
        head, tail = title[: cut.start()], title[cut.end() :]
        first = tail.partition(",")[0]
        if signs.length(head) > 1 and (_is_detail(tail) or _is_detail(first)):
            _add_details(citation, tail)
            title = head
            break
    return re.sub(r"(?<!\.)(?<!\.[A-Z])\.$", "", title.strip(_EDGES.replace(".", ""))).lstrip(". ")


def _chunks(text: str) -> list[str]:
    """The runs of text between tags, and the venues in brackets."""
    text = _BRACKETED.sub(
        lambda found: f"{GAP}{found[1]}{GAP}" if _is_aside(inline.unmarked(found[1])) else found[0],
        inline.LINK.sub(r"\1", text),
    )
    return inline.unmarked(text).split(GAP)


def _is_aside(text: str) -> bool:
    found = appearance(text)
    is_known = venues.short_name(found.get("venue", "")) or found.keys() & {"year", "decision"}
    return bool(is_known) or vocabulary.is_control(text) or _is_team(text)


def _is_detail(text: str) -> bool:
    """Whether all of `text` is a venue and year, or several authors."""
    text = text.strip(f"{_EDGES}[]()")
    year = _YEAR.search(text)
    is_dated = year and _AFTER_YEAR.fullmatch(text[year.end() :]) and signs.length(text) < 7
    if is_dated and (
        text.startswith(("in ", "In ")) or not vocabulary.FUNCTION & set(text.split())
    ):
        return True
    return bool(venues.short_name(appearance(text).get("venue", ""))) or _is_team(text)


def _is_team(text: str) -> bool:
    score, count = _as_authors(text)
    return score > 3 and count > 1


def _as_authors(text: str) -> tuple[float, int]:
    text = _BY.sub("", text.strip(_EDGES), count=1)
    return signs.as_authors(", ".join(names_in(text))) if 0 < len(text) < 3000 else (signs.NEVER, 0)


def _add_details(citation: Citation, text: str, is_own_line: bool = False) -> None:
    is_italic = is_own_line and bool(re.fullmatch(r"([*_])[^*_].*\1\.?", text))
    for chunk in _chunks(re.sub(r"(?<=[.*])\* |(?<=\.) \*", f"{GAP}", text))[:_MAX_LINES]:
        names, rest = _split_names(chunk.lstrip(_EDGES).rstrip(_EDGES.replace(".", "")), is_italic)
        count = _as_authors(names)[1]
        is_sure = count > 1 or is_own_line or _BY.match(names) or _YEAR.search(rest)
        if names and is_sure and "authors" not in citation.offers and not appearance(names):
            citation.add(
                "authors", re.sub(r"(?<=[a-z]{2})(?<! al)\.$", "", _BY.sub("", names, count=1))
            )
            chunk = rest
        citation.add_appearance(chunk)


def _split_names(chunk: str, is_italic: bool) -> tuple[str, str]:
    """The authors that `chunk` begins with, if any, and the rest."""
    year = _YEAR.search(chunk)
    head = chunk[: year.start()] if year else chunk
    stops = [stop.start() for stop in _FULL_STOP.finditer(head)][:1]
    commas = [comma.start() for comma in re.finditer(r"[,;] | \($", head)][-2:]
    for end in (*stops, *(reversed(commas) if year else [len(chunk)])):
        last = re.split("[,;]", chunk[:end])[-1]
        score, count = _as_authors(chunk[:end])
        is_venue = year and count < 2 and not chunk[end : year.start()].strip(f"{_EDGES}(")
        if score > (-2 if is_italic else 2) and not appearance(last) and not is_venue:
            return chunk[:end], chunk[end:]
    return "", chunk


def _add_labelled(citation: Citation, name: str, value: str) -> None:
    text = inline.unmarked(value)
    if name == "venue" and appearance(text):
        citation.add_appearance(text)
    elif name in ("url", "pdf_url", "code_url"):
        citation.add(name, next((link.address for link in inline.links_in(value)), ""))
    else:
        citation.add(name, text)
