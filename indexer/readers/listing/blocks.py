"""Cuts a listing into blocks: a block is a line, or the lines that were one before wrapping."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from indexer.readers.labelled import labels
from indexer.readers.listing import signs, vocabulary
from indexer.readers.listing.signs import NEVER, Role
from indexer.readers.wrapping import unwrapped
from papersearch.folding import HAS_CJK

_COMMAS = tuple(",;，、；")
_MARKER = re.compile(r"(?:#{1,6}|[-*+•]|\[\d{1,5}\]|#\d{1,5}|\d{1,5}[.)])\s+|\d{1,5}(?:、|\t)\s*")
_ADDRESS = re.compile(r"https?://(?!git)\S+")
_ARXIV = re.compile(r"arXiv:\s?(\d{4}\.\d{4,5})(?:v\d+)?(?: ?[\[(].{0,80})?")


@dataclass(slots=True)
class Block:
    line: int
    text: str
    after_blank: bool
    #: The number, bullet or heading mark that stood before the text.
    marker: str = ""
    #: The field that a label such as "Keywords:" says it holds.
    label: str | None = None
    scores: dict[Role, float] = field(default_factory=lambda: dict.fromkeys(Role, NEVER))
    #: The evidence that it goes on with the authors or the abstract just above.
    continues: dict[Role, float] = field(default_factory=dict)
    #: Whether it stands by many of the papers, as a button does.
    recurs: bool = False
    #: What it looks like, for comparing the neighbours of blocks.
    kind: str = ""
    #: The evidence from the words that it shares with the prose before it, and after it.
    echoes: tuple[float, float] = (0, 0)

    @property
    def is_heading(self) -> bool:
        return self.marker.rstrip().endswith("#")

    @property
    def role(self) -> Role | None:
        """The role that its text alone makes evident."""
        role = max(self.scores, key=self.scores.__getitem__)
        return role if self.scores[role] >= 3 else None


def blocks_in(raw_lines: Iterable[str], columns: Mapping[str, str]) -> list[Block]:
    texts = [
        line.replace("\u200b", "").replace("\xa0", " ").strip(" \t\r\f\v\0\x1a\u3000")
        for line in raw_lines
    ]
    blocks = [
        Block(at + 1, unwrapped(lines), not (at and texts[at - 1]))
        for at, lines in _Unwrapper(texts, columns).groups()
    ]
    for block in blocks:
        _read_marks(block, columns)
    for block, following in pairwise(blocks):
        if block.label and not block.text and not following.label:
            following.label, block.label = block.label, None
    blocks = [block for block in blocks if block.text]
    # A card may give its title both above and below the authors.
    again = {
        at + 2
        for at, (one, other) in enumerate(zip(blocks, blocks[2:], strict=False))
        if one.text == other.text and signs.length(one.text) > 4 and signs.as_title(one.text) > 2
        if signs.is_names(blocks[at + 1].text) and signs.as_abstract(_text_at(blocks, at + 3)) > 4
    }
    return [block for at, block in enumerate(blocks) if at not in again]


def _text_at(blocks: list[Block], at: int) -> str:
    return blocks[at].text if at < len(blocks) else ""


def _read_marks(block: Block, columns: Mapping[str, str]) -> None:
    """Take off a number, a bullet or a label."""
    if marker := _MARKER.match(block.text):
        block.marker, block.text = marker[0], block.text[marker.end() :]
    label = labels.label_on(block.text, columns)
    if arxiv := _ARXIV.fullmatch(block.text):
        block.label, block.text = "arxiv_id", arxiv[1]
    elif _ADDRESS.fullmatch(block.text):
        block.label = "url"
    elif label and label.field and not _names_method(label):
        block.label, block.text = label.field, label.value


def _names_method(label: labels.Label) -> bool:
    """Whether what looks like a label opens a title, as in "FIELD: Learning to Plan in Mud"."""
    is_free = label.field in ("title", "authors", "abstract", "venue") or label.bold
    return not is_free and signs.length(label.value) > 4 and signs.as_title(label.value) >= 3


class _Unwrapper:
    """Finds the line ends that only want of room explains."""

    def __init__(self, texts: list[str], columns: Mapping[str, str]) -> None:
        self.texts, self.columns = texts, columns
        self.repeats = Counter(texts)
        broken = sorted(_width(text) for text, after in pairwise(texts) if self._cut(text, after))
        long = sum(len(text) >= 250 for text in texts)
        #: The usual length of a line that stops mid-sentence, or 0 if the text is not wrapped.
        self.width = broken[len(broken) // 2] if len(broken) * 4 > long else 0

    def groups(self) -> Iterator[tuple[int, list[str]]]:
        start, lines = 0, list[str]()
        for at, text in enumerate(self.texts):
            if lines and not (text and self._goes_on(lines, at)):
                yield start, lines
                lines = []
            if text:
                start = start if lines else at
                lines.append(text)
        if lines:
            yield start, lines

    def _cut(self, text: str, following: str) -> bool:
        """Whether a line stops in the middle of a sentence that the next one takes up."""
        if not 25 < len(text) < 250 or not following or signs.ends_sentence(text):
            return False
        if self._stands_alone(following):
            return False
        if HAS_CJK.match(following):
            return "的" in text and ("，" in text or "," in text) and signs.length(text) > 15
        return (
            following[0].islower()
            and not signs.is_names(text)
            and signs.as_authors(following)[0] < 0
        )

    def _stands_alone(self, text: str) -> bool:
        if len(text) > 150 or signs.ends_sentence(text):
            return False
        is_button = vocabulary.is_control(text) and not text.islower()
        return is_button or self.repeats[text] > 2 or bool(_ARXIV.fullmatch(text))

    def _is_full(self, text: str, following: str) -> bool:
        if not self.width or not following or len(text) > 250:
            return False
        word = 2 if HAS_CJK.match(following) else len(following[:200].partition(" ")[0])
        return _width(text) + 1 + word > self.width * 0.9

    def _goes_on(self, lines: list[str], at: int) -> bool:
        last, text = lines[-1], self.texts[at]
        if last.endswith(_COMMAS) and signs.is_names(_unlabelled(last)) and signs.is_names(text):
            return True
        label = labels.label_on(text, self.columns)
        if label and label.field and not text[0].islower():
            return False
        if not self._is_full(last, text):
            # One abstract may be wrapped in a listing that is not.
            is_sentence = signs.as_abstract(last) > -1.6 and len(text) < 250 and " " in text
            return is_sentence and self._cut(last, text)
        so_far = _unlabelled(unwrapped(lines[-6:]))
        if signs.as_authors(so_far)[0] > 1.5:
            return self._continues_names(so_far, at)
        is_prose = signs.length(so_far) > 25 or signs.as_abstract(so_far) > 3
        if signs.ends_sentence(last) and not last.endswith("-"):
            return not (self._stands_alone(text) or self._opens_paper(at))
        if is_prose:
            return signs.as_area(text) < 4 and not (self.repeats[text] > 2 and not text.islower())
        if self._stands_alone(text) or signs.as_area(text) > 3:
            return False
        if signs.as_area(so_far) > 3:
            return text[0].islower() or (signs.length(text) < 4 and self._names_at(at + 1))
        # The last words of a title may look like a name, but then the authors are still to come.
        following = self.texts[at + 1] if at + 1 < len(self.texts) else ""
        is_last = signs.as_authors(text)[0] < 4.5 and not self._is_full(text, following)
        return not signs.is_names(text) or (is_last and self._names_at(at + 1))

    def _continues_names(self, names: str, at: int) -> bool:
        text = self.texts[at]
        if names.endswith((*_COMMAS, " and", "-")) or text in ("等", "al.", "et al."):
            return True
        *others, end = re.split("[,;，、；]", names)
        if others and len(end.split()) == 1 and signs.length(text) < 3 and end.isascii():
            return not vocabulary.is_control(text)
        if self._stands_alone(text) or signs.as_area(text) > 3:
            return False
        is_short = signs.length(text) < 3 and not vocabulary.is_topic(text)
        return is_short or signs.as_authors(f"{end} {text}")[0] > 1.5

    def _opens_paper(self, at: int) -> bool:
        """Whether the line at `at`, which follows a full stop, is an area, a title or authors."""
        text = self.texts[at]
        if signs.as_area(text) > 3 or signs.as_authors(text)[0] > 3:
            return True
        for ahead, (line, following) in enumerate(pairwise([*self.texts[at : at + 4], ""])):
            if signs.ends_sentence(line) and line[-1] not in "?!":
                return False
            if not self._is_full(line, following) or self._names_at(at + ahead + 1):
                return signs.as_title(unwrapped(self.texts[at : at + ahead + 1])) > -1 or not ahead
        return False

    def _names_at(self, at: int) -> bool:
        return at < len(self.texts) and signs.is_names(_unlabelled(self.texts[at]))


def _unlabelled(text: str) -> str:
    label = labels.label_on(text, {})
    return label.value if label and label.field else text


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
