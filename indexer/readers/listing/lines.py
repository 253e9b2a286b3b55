"""How much each line of a listing looks like an area, a title, authors or an abstract."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from indexer.readers.entries import AREA_DOT
from papersearch.folding import HAN, HAS_CJK
from papersearch.names import PARTICLES, split_authors

NEVER = 60.0


class Role(Enum):
    AREA = "area"
    TITLE = "title"
    AUTHORS = "authors"
    ABSTRACT = "abstract"


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    costs: dict[Role, float]
    after_blank: bool
    #: The line before this one seems to have been broken only for want of room.
    wrapped: bool
    ends_sentence: bool


_HEADER = re.compile(
    r"[#=*\-\s【\[]*(?:[论論]文(?:[检檢]索|列表)|paper ?search|共\s*\d+\s*篇.{0,4}|第\s*\d+\s*页)"
    r"[#=*\-\s】\]:：]*|[-=*_—─\s]{3,}|\d{1,5}[.)、]?",
    re.IGNORECASE,
)
_WEAK_DOTS = tuple(
    re.compile(dot) for dot in (r"\s*[>＞|｜]\s*", r"\s+[.．*]\s+|．", r"\s+[-–—]+\s+", r"\s+/\s+")
)
_SENTENCE_END = re.compile(r"(?:[.?!。？！…][\"'”’)\]}*$]*|</p>|://\S+)$")
_FUNCTION_WORDS = frozenset(
    "a an are as at be by for from has have in into is it its of on or our over than that "
    "the this these to under using via was we when where which while with without".split()
)
# Words of the field's topics and titles, which are not people's names.
_TOPIC = re.compile(
    r"(?:learning|theory|models?|methods?|networks?|systems?|vision|language|data(?:sets?)?|deep"
    r"|machine|neural|general|social|aspects|science|sciences|graphs?|agents?|robotics|inference"
    r"|search|else|other|policy|safety|privacy|security|analysis|algorithms?|benchmarks?|llms?|rl"
    r"|\w{3,}(?:tions?|ments?|ness|ities|ity|ology|ics|ical|istic|ative|ized|less)|(?!(?:[zcs]h|[^aeiou])?[aeiou]{1,3}(?:ng?)?.ing$)\w{4,}ing)"
)
_CHINESE_TOPIC = re.compile(
    "学习|理论|模型|方法|网络|系统|应用|优化|视觉|语言|研究|工程|科学|技术|[学论]$"
)


def describe(raw_lines: list[str]) -> list[Line]:
    """The lines that carry text. Headers, rules and page numbers count as blank."""
    texts = [
        line.replace("\u200b", "").replace("\xa0", " ").strip(" \t\r\f\v\0\x1a\u3000")
        for line in raw_lines
    ]
    width = _wrap_width(texts)
    paths = Counter(area_parts(text) for text in texts if len(text) < 150 and _has_dot(text))
    areas: Counter[str | None] = Counter()
    for (area, _), count in paths.items():
        areas[area] += count
    repeats = Counter(text for text in texts if len(text) < 80)

    lines: list[Line] = []
    previous = ""
    for number, text in enumerate(texts, 1):
        wrapped = bool(previous and text and _is_full(previous, text, width))
        is_number_in_prose = wrapped and text[0].isdigit()
        if not text or (_HEADER.fullmatch(text) and not is_number_in_prose):
            previous = ""
            continue
        ends = bool(_SENTENCE_END.search(text[-200:]))
        runs_on = number < len(texts) and _is_full(text, texts[number], width)
        names = _authors_cost(text, runs_on or wrapped)
        costs = {
            Role.AREA: _area_cost(text, ends, areas, repeats),
            Role.TITLE: _title_cost(text, ends, names) + 3 * (repeats[text] > 1),
            Role.AUTHORS: names,
            Role.ABSTRACT: _abstract_cost(text, ends, runs_on, names),
        }
        lines.append(Line(number, text, costs, not previous, wrapped, ends))
        previous = text
    return lines


def area_parts(text: str) -> tuple[str | None, str | None]:
    """The area and the subarea on a line, however the dot between them is spelt."""
    for dot in (AREA_DOT, *_WEAK_DOTS):
        area, *rest = dot.split(text, maxsplit=1)
        if rest:
            return area or None, rest[0] or None
    return text or None, None


def _has_dot(text: str) -> bool:
    return area_parts(text)[1] is not None


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def _wrap_width(texts: list[str]) -> int:
    """The usual length of a line that stops mid-sentence, or 0 if the text is not wrapped."""
    broken = sorted(
        _columns(text)
        for text, following in pairwise(texts)
        if 25 < len(text) < 250
        and not _SENTENCE_END.search(text)
        and (
            following[:1].islower() or (HAS_CJK.match(following) and "，" in text and "的" in text)
        )
    )
    long = sum(len(text) >= 250 for text in texts)
    return broken[len(broken) // 2] if len(broken) * 4 > long else 0


def _is_full(text: str, following: str, width: int) -> bool:
    if not width or not following or len(text) > 250:
        return False
    first_word = (
        2
        if HAS_CJK.match(following)
        else len(following.split(maxsplit=1)[0] if following.strip() else "")
    )
    return _columns(text) + 1 + first_word > width * 0.9


def _length(text: str) -> float:
    """Roughly in English words."""
    return text.count(" ") + 1 + (0 if text.isascii() else len(HAS_CJK.findall(text)) / 2)


def _area_cost(text: str, ends: bool, areas: Counter[str | None], repeats: Counter[str]) -> float:
    if (
        len(text) > 150
        or ends
        or re.search(r"[$\\=%]|\w: |[.?!] [A-Za-z]", text.replace(" . ", " · "))
    ):
        return NEVER
    area, subarea = area_parts(text)
    if not area or _length(area) > 9 or not area[0].isalnum():
        return NEVER
    lower_case = 3 * area[0].islower()
    if subarea and AREA_DOT.search(text):
        is_names = len(AREA_DOT.findall(text)) > 1 and not _is_topic(area)
        return lower_case + (5 if is_names else 0)
    if areas[area] > bool(subarea):
        return 0
    if _is_topic(area):
        return lower_case + (0.5 if repeats[text] > 1 or subarea else 1 + _length(area) / 2)
    return lower_case + (2 if repeats[text] > 1 else 3) + _length(area) / 2 + 2 * text.count(",")


def _is_topic(text: str) -> bool:
    words = re.findall("[a-z]+", text.lower())
    return any(map(_TOPIC.fullmatch, words)) or bool(_CHINESE_TOPIC.search(text))


def _title_cost(text: str, ends: bool, names: float) -> float:
    length = _length(text)
    if length > 45:
        return NEVER
    cost = (
        2.5 - _capital_share(text) + max(0, 5 - 2 * names) * ("," in text) + max(0, length - 25) / 4
    )
    cost += 4 if ends and text[-1] not in "?!？" else 0
    cost += 3 if re.search(r"[a-z]{3}\. [A-Z]|。.", text) else 0
    return cost + (2 if text.partition(" ")[0].islower() else 0) + (9 if "·" in text else 0)


def _capital_share(text: str) -> float:
    words = [word for word in text.split() if len(word) > 4]
    return sum(not word[0].islower() for word in words) / max(1, len(words))


def _authors_cost(text: str, partial: bool) -> float:
    """`partial` says that a name may be broken across this line's ends."""
    if len(text) > 200 and len(re.findall(r"[,;，、；·•|\t]", text)) * 60 < len(text):
        return NEVER
    if len(re.findall(r" (?:the|of|that|we|is|to|in|for|with|are|a) ", text)) > 2 + len(text) / 200:
        return NEVER
    if re.search(r"(?: [a-z][a-z-]+){6}", text):
        return NEVER
    names, truncated = split_authors(text)
    if not names:
        return 0 if truncated else NEVER
    if not truncated and re.search(r" [a-z]+[.?!]$", text) and len(names) < 3:
        return NEVER
    doubts = [_name_doubt(name) for name in names]
    if partial and len(names) > 1:
        doubts = [
            0 if doubt == 0.5 and at in (0, len(names) - 1) else doubt
            for at, doubt in enumerate(doubts)
        ]
    doubt = sum(doubts) / len(doubts)
    cost = 12 * doubt + (1 if len(names) == 1 else 0) - 2 * truncated
    return max(0, cost - min(2, len(names) / 4)) + (
        4 if AREA_DOT.search(text) and _is_topic(text) else 0
    )


def _name_doubt(name: str) -> float:
    """0 for what reads as a person's name, up to 1 for what does not."""
    name = re.sub(r"\s*\([^()]*\)", "", name) or name
    if re.fullmatch(rf"[{HAN}·\s]+", name):
        return (
            1
            if len(name) > 12 or _CHINESE_TOPIC.search(name)
            else 0.9 * (len(name) > 4 and "·" not in name)
        )
    words = name.split()
    if len(words) > 7 or re.search(r"[\d:%$=?!<>/\\{}。]|[a-z]{4}\. ", name):
        return 1
    lower = [word for word in words if word.islower() and word not in PARTICLES]
    if _FUNCTION_WORDS.intersection(lower) or (_is_topic(name) and len(words) > 3):
        return 1
    if _is_topic(name):
        return 0.8
    if len(words) == 1:
        return 0.5
    return min(1, (0.15 if len(words) < 3 else 0.4) * len(lower) + 0.2 * max(0, len(words) - 4))


def _abstract_cost(text: str, ends: bool, runs_on: bool, names: float) -> float:
    cost = 0 if ends or runs_on else max(0, 8 - _length(text) / 4)
    if not ends and not runs_on and "·" in text and len(text) < 150:
        cost += 4
    if text.endswith(("?", "？")) and _length(text) < 20 and not text[0].islower():
        cost += 7
    if not ends and _capital_share(text) > 0.85 and text.count(" ") > 2:
        cost += 2.5
    return cost + max(0, 7 - 2 * names)
