"""BibTeX. The key is the paper's id, the one thing that no later import can change."""

import re
from itertools import accumulate
from urllib.parse import quote

from papersearch.exports.citing import family_first, kind_of
from papersearch.exports.format import Format, Marks, one_line
from papersearch.markup import Span, Style, parse
from papersearch.paper import Paper

_TYPES = {
    "conference": ("inproceedings", "booktitle"),
    "journal": ("article", "journal"),
    "other": ("misc", "venue"),
}
# BibTeX counts braces even after a backslash, so those are spelt out.
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
    }
)
_MACROS = {
    Style.BOLD: "textbf",
    Style.ITALIC: "emph",
    Style.CODE: "texttt",
    Style.SUB: "textsubscript",
    Style.SUP: "textsuperscript",
}
_INNER_CAPITAL = re.compile(r"(?<![\\A-Za-z0-9])[A-Za-z0-9]+[A-Z][A-Za-z0-9]*")
# A formula is passed to the reader's TeX, where these would read files or redefine things.
_COMMANDS = re.compile(
    r"\^\^|\\(?:input|include\w*|write|read|open(?:in|out)|[egx]?def|let|catcode|csname|directlua"
    r"|(?:re)?newcommand|usepackage|special)(?![A-Za-z])"
)


def entry(paper: Paper, marks: Marks | None) -> str:
    record = paper.record
    kind, venue_field = _TYPES[kind_of(record)]
    names = [*map(_name, record.authors), *["others"] * record.authors_truncated]
    fields = {
        "title": _tex(record.title, keep_capitals=True),
        "author": " and ".join(names),
        venue_field: _escaped(record.venue),
        "year": str(record.year or ""),
        "note": "" if record.title else _escaped(f"No title. From the abstract: {paper.heading}"),
        "doi": _verbatim(record.doi),
        "url": _verbatim(record.url),
        "eprint": _verbatim(record.arxiv_id),
        "archiveprefix": "arXiv" if record.arxiv_id else "",
        "openreview": _verbatim(record.openreview_id),
        "area": _escaped(record.area),
        "subarea": _escaped(record.subarea),
        "decision": _escaped(record.decision),
        "keywords": _escaped("; ".join(record.keywords)),
        "abstract": _tex(record.abstract),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{paper.id},\n{lines}}}\n\n"


def _escaped(text: str | None) -> str:
    return _unjoined(one_line(text or "").translate(_ESCAPES))


def _unjoined(text: str) -> str:
    """Braces round what would be read as a dash, a quote, emphasis or the start of an entry."""
    return re.sub(r"([-'`])(?=\1)|\*(?=\w)|@(?=\w*\s*[{(])", lambda sign: f"{{{sign[0]}}}", text)


def _tex(source: str | None, *, keep_capitals: bool = False) -> str:
    """Sources mix TeX, HTML and Markdown, so their markup is read and written anew."""
    pieces = []
    for span in parse(source or ""):
        piece = _formula(span)
        if not piece:
            piece = span.text.translate(_ESCAPES)
            piece = _INNER_CAPITAL.sub(r"{\g<0>}", piece) if keep_capitals else piece
            piece = _unjoined(piece)
            if span.link and not re.search(r"[{}\\\s]", span.text):
                piece = f"\\url{{{span.text}}}"
        for style, macro in _MACROS.items():
            if style in span.style:
                piece = f"\\{macro}{{{piece}}}"
        pieces.append(piece)
    return "".join(pieces)


def _formula(span: Span) -> str | None:
    """None unless the span is a formula that can do no harm to the file around it."""
    formula = span.formula
    if not formula or _COMMANDS.search(formula) or "$" in re.sub(r"\\.", "", formula):
        return None
    if not _balanced(formula):
        formula = formula.replace("\\{", "\\lbrace{}").replace("\\}", "\\rbrace{}")
    bare = re.sub(r"\\.", "", formula)
    if not _balanced(formula) or not _balanced(bare) or bare.endswith("\\"):
        return None
    formula = re.sub(r"(\\.)|[%#]", lambda sign: sign[1] or f"\\{sign[0]}", formula)
    written = f"${formula}$"
    # In dollars, some formulas would read as prices.
    return written if parse(written)[0].formula else f"\\({formula}\\)"


def _balanced(text: str) -> bool:
    depths = [0, *accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", text))]
    return min(depths) == depths[-1] == 0


def _name(name: str) -> str:
    turned = family_first(name)
    is_whole = turned == name and re.search(r"[,;]|(?:^|\s)and\s|^others$", name, re.IGNORECASE)
    return f"{{{_escaped(name)}}}" if is_whole else _escaped(turned)


def _verbatim(text: str | None) -> str:
    return re.sub(r"[{}\\\s]", lambda sign: quote(sign[0]), text or "")


FORMAT = Format("BibTeX", "bib", "application/x-bibtex", entry)
