"""Markdown within a line: its links, and its text without the marks."""

import html
import re
from dataclasses import dataclass

from indexer.readers.listing import vocabulary

#: Stands where a link such as [pdf](…) was, and so divides the text around it.
GAP = "\x1f"
MAX_LINE = 5000
_TARGET = r"\( ?<?((?:[^\s()<>]|\([^\s()]*+\))*+)>?(?: \"[^\"]{0,200}\")? ?\)"
_IMAGE = re.compile(rf"!\[([^\[\]]*+)\]{_TARGET}|<img\b[^<>]*+>")
LINK = re.compile(rf"\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\] ?{_TARGET}")
_ANCHOR = re.compile(r"""<a\b[^<>]{0,200}?href=["']([^"'<>]*+)["'][^<>]*+>(.{0,400}?)</a>""")
_BARE = re.compile(r"(?<![(\w])<?(https?://[^\s<>()\[\]]*[^\s<>()\[\].,;])>?")
_TAG = re.compile(
    r"</?(?:a|u|p|div|span|font|sub|sup|small|center|details|summary|kbd|ins|li|ul|t[dr])\b[^<>]*+>"
)
_EMOJI = re.compile(r"(?<!\w):[a-z_\d+]{2,30}:|[\U0001f000-\U0001faff☀-➿⬀-⯿\ufe0f\u200d]")
_STRONG = re.compile(r"\*\*|(?<!\w)__|__(?!\w)|`|~~")
# A star that ends a word and closes nothing, as in "A* search", is the word's own.
_EMPHASIS = re.compile(r"(?<![\w\\])\*((?:[^*\\]|\\.)*+)\*?|(?<![\w\\])_(?=\S)|(?<=[^\s\\])_(?!\w)")
_CODE = re.compile(r"code|git(?:hub|lab|ee)|torch|tensorflow|jax|\brepo|implement|代码|源码", re.I)
_PAPER = re.compile(
    r"paper|pdf|arxiv|\babs|\bdoi|openreview|book|\blink|html|\burl|论文|原文|链接", re.I
)
_OTHER = re.compile(r"project|site|page|video|slide|demo|blog|data|bib|talk|note|poster|supp", re.I)
_REPOSITORY = re.compile(r"//(?:www\.)?git(?:hub|lab|ee)\.com/")
_PDF = re.compile(r"\.pdf(?:$|[?#])|/pdf[/?]", re.I)
_SCHOLARLY = re.compile(
    r"arxiv\.org/(?:abs|pdf|html)/|doi\.org/|/doi/|openreview\.net/(?:forum|pdf)|aclanthology|aclweb"
    r"|proceedings\.|papers\.n(?:eur)?ips|thecvf\.com/content|ieeexplore|link\.springer|sciencedirect"
    r"|/articles?/|(?:bio|med)rxiv|jmlr\.org|pubmed|semanticscholar|cnki\.net"
)


@dataclass(frozen=True)
class Link:
    label: str
    address: str

    @property
    def field(self) -> str | None:
        """`url`, `pdf_url` or `code_url`, or None for a link to something else."""
        if not self.address.startswith(("http://", "https://")):
            return None
        tag = self.label if is_tag(self.label) else ""
        if _PDF.search(self.address) and not _OTHER.search(tag):
            return "pdf_url"
        if _SCHOLARLY.search(self.address):
            return "url"
        if _CODE.search(tag) or (_REPOSITORY.search(self.address) and not _OTHER.search(tag)):
            return "code_url"
        return "url" if _PAPER.search(tag) else None

    @property
    def is_to_paper(self) -> bool:
        is_called_one = re.search("paper|pdf|论文", self.label.lower()) and is_tag(self.label)
        return bool(is_called_one or _SCHOLARLY.search(self.address) or self.field == "pdf_url")


def is_tag(label: str) -> bool:
    """Whether a link's text says what it leads to, as "Project Page" does, and is no title."""
    count = len(label.split())
    if not label.isascii() and count < 3:
        return len(label) < 6
    is_named = any(pattern.search(label) for pattern in (_CODE, _PAPER, _OTHER))
    return count < 2 or vocabulary.is_control(label) or (count == 2 and is_named)


def normalised(line: str) -> str:
    """`line` with HTML and bare addresses written as Markdown, and no images or emoji."""
    line = (
        " ".join(line[:MAX_LINE].replace("\xad", "").split())
        .replace("\\[", "[")
        .replace("\\]", "]")
    )
    line = _IMAGE.sub("", line)
    if "<" in line:
        line = _ANCHOR.sub(r"[\2](\1)", line)
        line = re.sub("</?(?:i|em)>", "*", re.sub("</?(?:b|strong)>", "**", line))
        line = _TAG.sub("", line)
    line = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), line)
    pieces = LINK.split(line)
    pieces[::3] = (_BARE.sub(r"[](\1)", _EMOJI.sub(" ", piece)) for piece in pieces[::3])
    pieces[1::3] = (f"[{_EMOJI.sub('', label)}]" for label in pieces[1::3])
    pieces[2::3] = (f"({address})" for address in pieces[2::3])
    return " ".join("".join(pieces).split())


def links_in(line: str) -> list[Link]:
    return [Link(unmarked(label).strip("[] "), address) for label, address in LINK.findall(line)]


def unmarked(text: str) -> str:
    """The words of `text`, without emphasis or the addresses of links. Formulas stay whole."""
    pieces = re.split(r"(\$[^$]{1,200}\$)", LINK.sub(r"\1", text))
    pieces[::2] = (
        re.sub(r"\\([*_#.&-])", r"\1", _EMPHASIS.sub(r"\1", _STRONG.sub("", piece)))
        for piece in pieces[::2]
    )
    return "".join(pieces).strip(" ")
