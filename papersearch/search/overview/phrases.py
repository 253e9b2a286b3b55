"""The words and phrases that recur in some papers, as they are written there."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from papersearch.folding import HAS_CJK
from papersearch.search.english import singular, without_acronym_plurals
from papersearch.search.query.concepts import ASKING_WORDS, STOP_WORDS

#: Each paper's text and keywords.
Texts = Iterable[tuple[str, Sequence[str]]]

LONGEST = 3
#: A phrase gives way to a longer one that accounts for this share of its papers.
ABSORBED = 0.6

# Words that any abstract may have, whatever its subject. No phrase holds one.
_EMPTY = frozenset(
    """abstract achieve achieves achieving across additional address addresses addressing after
    against all allows also although among approach approaches art available based baseline
    baselines before being best better between beyond both cannot case cases challenge challenges
    challenging code com compared competitive comprehensive conduct consistent consistently critical
    crucial current demonstrate demonstrates despite develop different diverse due during each
    effective effectively effectiveness either empirical empirically enable enables enabling enhance
    enhancing establish even existing experiment experimental experiments extensive finally findings
    first found framework frameworks fundamental further furthermore github given here high higher
    however http https important improve improved improvement improvements improves improving
    including increasingly instead introduce introduces key leverages leveraging limitations limited
    many may method methods mitigate mitigates mitigating more moreover most much multiple must need
    new novel obtain often one only other outperform outperforming outperforms over paradigm
    performance potential present prevent prevents previous prior problem problems promising propose
    proposed proposes prove provide provides range rather real-world recent recently rely relying
    remain remains remarkable require requires result results rethinking reveal revisiting setting
    settings several show showing shown shows significant significantly simple so specifically
    state-of-the-art still strong substantial substantially superior task tasks them thereby three
    through thus toward towards two typically under up use used uses using various via well whether
    while wide widely within without work works yet yield yields""".split()
).union(STOP_WORDS, ASKING_WORDS)
_PIECE = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*|\S")
#: Marks a piece as a whole keyword. No piece of a text starts with a space.
_KEYWORD = " "
_WORD = re.compile(r"(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*")


class Phrases:
    """Which of some papers have each phrase of up to three words. A phrase is a column."""

    def __init__(self, papers: Texts) -> None:
        from scipy.sparse import csr_array  # It takes a tenth of a second to load.

        self._pieces: list[str] = []
        ends = []
        for text, keywords in papers:
            self._pieces += _PIECE.findall(text)
            # Chinese text has no spaces to go by, so its keywords speak for it.
            chinese = (word for word in keywords if HAS_CJK.match(word) and word.isalnum())
            self._pieces += (piece for word in chinese for piece in (".", f"{_KEYWORD}{word}"))
            self._pieces.append(".")
            ends.append(len(self._pieces))
        keys = {piece: _word_key(piece) for piece in dict.fromkeys(self._pieces)}
        numbers = {name: at for at, name in enumerate(dict.fromkeys(["", *keys.values()]))}
        number_of = {piece: numbers[name] for piece, name in keys.items()}
        words = np.fromiter(map(number_of.__getitem__, self._pieces), np.int64, len(self._pieces))
        starts, codes = [np.flatnonzero(words)], [words[words > 0]]
        for length in range(1, LONGEST):
            goes_on = words[starts[-1] + length] > 0
            starts.append(starts[-1][goes_on])
            codes.append(codes[-1][goes_on] * len(numbers) + words[starts[-1] + length])
        self._starts, self._base = np.concatenate(starts), len(numbers)
        self._codes, self._columns = np.unique(np.concatenate(codes), return_inverse=True)
        self.lengths = np.searchsorted(self._base ** np.arange(LONGEST), self._codes, side="right")
        rows = np.searchsorted(ends, self._starts, side="right")
        #: How often each paper has each phrase.
        self.counts = csr_array(
            (np.ones(len(rows), np.float32), (rows, self._columns)), (len(ends), len(self._codes))
        )
        #: How many papers have each.
        self.papers = np.bincount(self.counts.indices, minlength=len(self._codes))

    def recurring(self) -> list[int]:
        """What at least two papers have, commonest first."""
        kept = np.flatnonzero((self.papers > 1) & ~self.is_absorbed(self.papers))
        return list(map(int, kept[np.lexsort((-self.lengths[kept], -self.papers[kept]))]))

    def is_absorbed(self, papers: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Given how many of some papers have each: whether it is mostly part of a longer one."""
        absorbed = np.zeros(len(papers), np.bool_)
        longer = np.flatnonzero((self.lengths > 1) & (papers > 1))
        codes = self._codes[longer]
        for part in (codes // self._base, codes % self._base ** (self.lengths[longer] - 1)):
            columns = np.searchsorted(self._codes, part)
            absorbed[columns[papers[longer] >= ABSORBED * papers[columns]]] = True
        return absorbed

    def spelt(self, columns: Sequence[int]) -> list[str]:
        """Each in its commonest spelling, without the capitals that a title gave it."""
        spellings: dict[int, Counter[str]] = {column: Counter() for column in columns}
        wanted = np.isin(self._columns, columns)
        for column, at in zip(
            self._columns[wanted].tolist(), self._starts[wanted].tolist(), strict=True
        ):
            spellings[column][" ".join(self._pieces[at : at + self.lengths[column]])] += 1
        usual = (spellings[column].most_common(1)[0][0].lstrip(_KEYWORD) for column in columns)
        return [re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), one) for one in usual]


def recurring(papers: Texts) -> list[str]:
    found = Phrases(papers)
    return found.spelt(found.recurring())


def telling(terms: Iterable[str], query: str) -> list[str]:
    """Without the query's parts, and its own phrase with a word around it."""
    asked = set(key(query.replace('"', " ")).split())
    found = ((term, set(key(term).split())) for term in terms if len(term) <= 60)
    return [term for term, own in found if not (own <= asked or (len(asked) > 1 and asked <= own))]


def key(phrase: str) -> str:
    """The same across case, hyphens and plurals."""
    words = without_acronym_plurals(phrase).lower().replace("-", " ").split()
    return " ".join(map(singular, words))


@lru_cache(maxsize=100_000)
def _word_key(piece: str) -> str:
    """Empty for what no phrase may hold."""
    lower = piece.lower()
    if piece.startswith(_KEYWORD):
        return piece
    return key(piece) if len(piece) > 1 and lower not in _EMPTY and _WORD.fullmatch(lower) else ""
