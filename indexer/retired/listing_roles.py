"""The listing's lines and their roles, as release b9649d0 offered them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from indexer.readers.listing import pattern, signs
from indexer.readers.listing.blocks import Block, blocks_in
from indexer.readers.listing.signs import Role, area_parts
from indexer.readers.listing.weighing import weigh

__all__ = ["NEVER", "Line", "Role", "State", "area_parts", "assign_roles", "describe"]

NEVER = 60.0


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    costs: dict[Role, float]
    after_blank: bool
    wrapped: bool
    ends_sentence: bool


class State(Enum):
    AREA = (Role.AREA, "first")
    TITLE = (Role.TITLE, "first")
    AREA_AFTER_TITLE = (Role.AREA, "second")
    TITLE_AFTER_AREA = (Role.TITLE, "second")
    AUTHORS = (Role.AUTHORS, "untitled")
    AUTHORS_AFTER_TITLE = (Role.AUTHORS, "titled")
    ABSTRACT = (Role.ABSTRACT, "")

    @property
    def role(self) -> Role:
        return self.value[0]


def describe(raw_lines: list[str]) -> list[Line]:
    """The lines that carry text, unwrapped, each with a cost for each role."""
    blocks = blocks_in(raw_lines, {})
    weigh(blocks)
    return [
        Line(
            block.line,
            block.text,
            {role: min(NEVER, max(0, 6 - score)) for role, score in block.scores.items()},
            block.after_blank,
            False,
            signs.ends_sentence(block.text),
        )
        for block in blocks
    ]


def assign_roles(lines: list[Line]) -> Iterator[tuple[Line, Role, bool]]:
    """Each line that is part of a record, with its role and whether it starts the record."""
    blocks = [Block(line.number, line.text, line.after_blank) for line in lines]
    weigh(blocks)
    for parts in pattern.find(blocks)[1]:
        places = sorted((at, role) for role, ats in parts.items() for at in ats)
        for at, role in places:
            yield lines[at], role, at == places[0][0]
