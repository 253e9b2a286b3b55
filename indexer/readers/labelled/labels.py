"""Lines such as "Authors: …", "【作者】…" and "- **Authors:** …"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from indexer.readers.fields import field_of
from indexer.readers.values import Value
from indexer.readers.wrapping import unwrapped

NUMBERING = re.compile(r"(?:\[\d{1,5}\]|\d{1,5}[.)])\s+|\d{1,5}、\s*")
HEADING = re.compile(r"(#{1,6})\s+(.*)")
RULE = re.compile(r"[-=*_—─#\s]{3,}")
_LABEL = re.compile(
    r"""(?P<bullet>[-*+•]\s+|\[?\d{1,5}[.)、\]]\s*)?
    (?: (?P<bold>\*\*|__)(?P<strong>[^*:：]{1,40}?)\s?
            (?:[:：]\s?(?P=bold)|(?P=bold)\s?(?:[:：]|$)|[:：](?=.*(?P=bold)$))
      | [【\[](?P<bracketed>[^】\]]{1,20})(?:】[:：]?|\][:：])
      | (?P<plain>[^\W\d][\w ()/\u3000-]{0,39})[:：](?!//) )""",
    re.VERBOSE,
)
_FOLD = re.compile(r"</?(?:details|summary)>|<br\s?/?>$")
_LINKED = re.compile(r"\[(.+)\]\(<?(https?://[^\s>]+?)>?\)")


@dataclass(frozen=True)
class Label:
    name: str
    #: None for a label that we have no use for.
    field: str | None
    value: str
    bulleted: bool
    bold: bool


def cleaned(line: str) -> str:
    """`line` without the HTML that folds an abstract away, or the mark of a quotation."""
    if "<summary>" in line:
        line = (
            re.sub(
                r"\W*(?:<\w+>\W*)+(abstract|摘要)\W*(?:</\w+>\W*)+",
                r"\1: ",
                line[:200],
                count=1,
                flags=re.I,
            )
            + line[200:]
        )
    return _FOLD.sub("", line.strip()).removeprefix("> ").strip()


def label_on(line: str, columns: Mapping[str, str]) -> Label | None:
    found = _LABEL.match(line)
    if not found:
        return None
    name = (found["strong"] or found["bracketed"] or found["plain"]).strip()
    value = line[found.end() :].strip()
    if found["bold"] and found[0].count(found["bold"]) == 1:
        value = value.removesuffix(found["bold"])
    field = field_of(name, columns) or ("abstract" if name.lower() == "summary" else None)
    return Label(name, field, value, bool(found["bullet"]), bool(found["bold"]))


def split_link(title: str) -> tuple[str, str]:
    """A title's text and its address, if the whole of it is a Markdown link."""
    if title.startswith("**") and title.endswith("**") and title.count("**") == 2:
        title = title[2:-2]
    found = _LINKED.fullmatch(title) if len(title) < 2000 else None
    return (found[1].strip("*"), found[2]) if found else (title, "")


def value_of(field: str, lines: list[str]) -> Value:
    """A field's value from its lines: wrapped text, or a bulleted list."""
    items = [line for line in lines if line]
    if (
        field in ("authors", "keywords")
        and items
        and all(item[:2] in ("- ", "* ") for item in items)
    ):
        return [item[2:].strip("\"' ") for item in items]
    text = unwrapped(lines)
    if field == "authors":
        return re.sub(r"\[([^\[\]]+)\]\(https?://[^\s()]+\)", r"\1", text)
    return text
