"""What identifies a record, and the keys under which its likely twins are looked up."""

import base64
import hashlib
import re
from dataclasses import fields, replace
from functools import cached_property
from itertools import pairwise, product
from operator import attrgetter, ne
from urllib.parse import unquote
from zlib import crc32

import orjson

from indexer.merging.authorship import SPELLED_OUT, Authors, spellings
from papersearch.folding import HAS_CJK, folded_words
from papersearch.papers.markup import plain
from papersearch.papers.match_keys import number, title_key, title_words
from papersearch.papers.names import name_words
from papersearch.papers.paper import Record

ID_LENGTH = 12
_BANDS = 4
_WORDS_IN_BAND = 4
_MIN_ABSTRACT_WORDS = 5
_BOILERPLATE_TITLE = re.compile(
    r"(?:(?:a|an|the|guest|editors?|s|invited|opening|closing|general|program|chairs?) )*"
    r"(?:tb[ad]|n a|none|null|untitled|no title|title|test|preface|foreword|introduction|editorial"
    r"|(?:front|back) ?matter|(?:table of )?contents|(?:author |subject )?index|errat(?:um|a)"
    r"|correction|corrigendum|acknowledge?ments?|abstracts?|discussion|conclusions?|comments?|reply"
    r"|response|(?:book )?reviews?|keynote(?: talk| address)?|talk|panel|remarks|note|welcome|cover"
    r"|announcements?|obituary|letters?(?: to the editors?)?|(?:message|welcome) from .*|withdrawn"
    r"|to be (?:announced|determined)|前 言"
    r"|序(?: 言)?|目 录|编 者 按|卷 首 语|后 记|引 言|征 稿 .*)(?: \d+)?"
)
_BOILERPLATE_ABSTRACT = re.compile(
    r"\b(?:no abstract|abstract (?:\w+ ){0,2}(?:unavailable|available|missing|provided|follow)"
    r"|(?:not have|without) an abstract|withdrawn|to be (?:announced|determined|added)|tb[ad]"
    r"|coming soon|lorem ipsum|无 摘 要|暂 无)"
)
# bioRxiv and medRxiv, Research Square, SSRN, ChemRxiv, OSF's servers, Preprints.org and TechRxiv.
_PREPRINT_DOI = re.compile(
    r"10\.(?:1101(?=/\d)|64898|21203|2139|26434|312(?:19|34|35)|20944|36227)(?=/)"
)
_NAMES = [field.name for field in fields(Record)]
_values = attrgetter(*_NAMES)
#: Records in stores of schema 0005 have only these fields.
_FIRST_NAMES = _NAMES[: _NAMES.index("source_id") + 1]
_first_values = attrgetter(*_FIRST_NAMES)
_steady_values = attrgetter(*(name for name in _FIRST_NAMES if name not in ("venue", "year")))


class Profile:
    def __init__(self, record: Record) -> None:
        self.record = record

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal records, however their abstracts were wrapped."""
        data = {key: value for key, value in self.record.to_json().items() if value}
        data["abstract"] = "".join((self.record.abstract or "").split())
        digest = hashlib.sha256(orjson.dumps(data, option=orjson.OPT_SORT_KEYS)).digest()
        return base64.b32encode(digest[:15]).decode().lower()

    @cached_property
    def natural_id(self) -> str:
        """The id of a paper that starts with this record. Fields added to `Record` leave it be."""
        first = Record(*_first_values(self.record))
        return (self if first == self.record else Profile(first)).fingerprint[:ID_LENGTH]

    @cached_property
    def barer_fingerprints(self) -> set[str]:
        """For a record with no title or abstract to look up: those of the same record as it was
        read with no venue, no year or fewer fields."""
        if self.title or _abstract_words(self.record):
            return set()
        record = self.record
        forms = product(
            (record, Record(*_first_values(record))), (record.venue, None), (record.year, None)
        )
        return {Profile(replace(r, venue=venue, year=year)).fingerprint for r, venue, year in forms}

    def distance(self, earlier: "Profile") -> tuple[int, int, int]:
        """How unlike a second reading of `earlier` this is: the values that it lacks or changes,
        those that it adds, and then its differences in fields that a second reading often adds."""
        new, old = _steady_values(self.record), _steady_values(earlier.record)
        changed = [bool(was) for value, was in zip(new, old, strict=True) if value != was]
        overall = sum(map(ne, _values(self.record), _values(earlier.record)))
        return sum(changed), len(changed), overall

    @cached_property
    def identifiers(self) -> dict[str, str]:
        record = self.record
        doi = unquote(record.doi or "").lower()
        server = _PREPRINT_DOI.match(doi)  # The published version has a DOI of its own.
        found = {
            f"DOI at {server[0]}" if server else "DOI": ""
            if doi.startswith("10.48550/")
            else doi,  # arXiv's DOIs repeat its ids.
            "arXiv id": (record.arxiv_id or "").lower(),
            "OpenReview id": record.openreview_id or "",
        }
        return {kind: value for kind, value in found.items() if value}

    @cached_property
    def title_words(self) -> list[str]:
        return title_words(self.record.title or "")

    @cached_property
    def title(self) -> str:
        """The title without case, spaces or punctuation; empty if it says nothing."""
        is_boilerplate = _BOILERPLATE_TITLE.fullmatch(" ".join(self.title_words))
        return "" if is_boilerplate else "".join(self.title_words)

    @cached_property
    def titles(self) -> set[str]:
        """`title`, and the same with letters such as ü spelled out."""
        if not self.title:
            return set()
        written = plain(self.record.title or "").lower()
        if written.isascii():
            return {self.title}
        return {self.title, title_key(written.translate(SPELLED_OUT))}

    @cached_property
    def main_title(self) -> str:
        """What stands before the subtitle, in the form of `title`. Empty if there is none."""
        main, colon, _ = (self.record.title or "").partition(": ")
        return title_key(main) if colon else ""

    @cached_property
    def abstract(self) -> list[str]:
        """The abstract's words; empty if it says nothing."""
        return _abstract_words(self.record)

    @cached_property
    def word_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.abstract))

    @cached_property
    def authors(self) -> list[list[str]]:
        return [words for words in map(name_words, self.record.authors) if words]

    @cached_property
    def team(self) -> Authors:
        return Authors(self.record.authors, self.record.authors_truncated)

    @cached_property
    def keys(self) -> tuple[set[int], set[int]]:
        """The keys to file this record under, and the keys to look its twins up by."""
        shared = [
            f"{kind.partition(' at ')[0]}:{value}" for kind, value in self.identifiers.items()
        ]
        shared += [f"title:{title}" for title in self.titles]
        shared += self._abstract_keys
        filed, sought = list(shared), shared
        sought += [f"title:{self.main_title}"] if self.main_title else []
        # Two titled records meet by title or abstract. With no title, authors are a lead too.
        leading = [spellings(name)[:2] or [[]] for name in self.record.authors[:2]]
        for names in product(*leading) if leading else ():
            team = "|".join("".join(sorted(words)) for words in names)
            filed.append(f"{'titled' if self.title else 'untitled'}:{team}")
            sought += [f"untitled:{team}", *([] if self.title else [f"titled:{team}"])]
        numbers = {key: number(key) for key in {*filed, *sought}}
        return {numbers[key] for key in filed}, {numbers[key] for key in sought}

    def is_sample(self, key: int) -> bool:
        """Whether `key` is only a few words of the abstract, which may be common ones."""
        return key in map(number, self._abstract_keys)

    @cached_property
    def _abstract_keys(self) -> list[str]:
        """A few samples of the long words (MinHash); a light revision leaves some unchanged."""
        words = _abstract_words(self.record)  # Not kept: few records have a twin to compare with.
        if not words:
            return []
        if HAS_CJK.match(words[len(words) // 2]):
            rare = {"".join(words[at : at + 3]) for at in range(len(words) - 2)}
        else:
            rare = {word for word in words if len(word) > 6}
        bands: list[list[int]] = [[] for _ in range(_BANDS)]
        keys = []
        for value in sorted(map(crc32, map(str.encode, rare))):
            (band := bands[value % _BANDS]).append(value)
            if len(band) == _WORDS_IN_BAND:
                keys.append(f"band:{band}")
                if len(keys) == _BANDS:
                    return keys
        return [*keys, f"opening:{''.join(words)[:60]}"]


def _abstract_words(record: Record) -> list[str]:
    words = folded_words(plain(record.abstract or ""))
    is_boilerplate = len(words) < 40 and _BOILERPLATE_ABSTRACT.search(" ".join(words))
    return [] if is_boilerplate or len(words) < _MIN_ABSTRACT_WORDS else words
