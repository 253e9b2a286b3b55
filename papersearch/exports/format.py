"""What an export format is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from papersearch.paper import Paper

#: Each member's name, verdict and note on one paper.
Marks = Sequence[tuple[str | None, str | None, str | None]]
#: By paper id.
Notes = Mapping[str, Marks]


@dataclass(frozen=True)
class Format:
    label: str
    extension: str
    media_type: str
    #: The marks are None for someone who may not see them.
    entry: Callable[[Paper, Marks | None], str]
    #: What comes before the first entry, given whether the entries will have marks.
    opening: Callable[[bool], str] = lambda with_marks: ""
    #: In a format that people cite from, an entry with a paper's keys and with any marks.
    cited: Callable[[Paper, Marks | None, Sequence[str]], str] | None = None


def one_line(text: str) -> str:
    return " ".join(text.split())
