"""The cheapest assignment of roles to a listing's lines (the Viterbi algorithm)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from indexer.readers.listing.lines import NEVER, Line, Role


class State(Enum):
    """A role, and enough of what came before it to know what may follow."""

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


_COMMAS = ",;，、；"
_MISSING = 6.0  # A record lacks a part that it needs.
_WITHIN: dict[State, dict[State, float]] = {
    State.AREA: {State.TITLE_AFTER_AREA: 0, State.AUTHORS: 0, State.ABSTRACT: _MISSING},
    State.TITLE: {
        State.AREA_AFTER_TITLE: 0.5,
        State.AUTHORS_AFTER_TITLE: 0,
        State.ABSTRACT: _MISSING,
    },
    State.AREA_AFTER_TITLE: {State.AUTHORS_AFTER_TITLE: 0, State.ABSTRACT: _MISSING},
    State.TITLE_AFTER_AREA: {State.AUTHORS_AFTER_TITLE: 0, State.ABSTRACT: _MISSING},
    State.AUTHORS: {State.ABSTRACT: 0},
    State.AUTHORS_AFTER_TITLE: {State.ABSTRACT: 0},
    State.ABSTRACT: {},
}
_CLOSING = dict.fromkeys(State, _MISSING) | {State.ABSTRACT: 0, State.AUTHORS_AFTER_TITLE: 2}
_OPENING = {State.AREA: 0, State.TITLE: 0.5, State.AUTHORS: 0.5}

Step = tuple[State, bool]  # A line's state, and whether it starts a record.


@dataclass(frozen=True)
class _Habits:
    """What is usual in one file, as costs for doing otherwise."""

    opening: dict[State, float]
    entering: dict[State, float] = field(default_factory=dict)
    blank_between_records: bool = False


def assign_roles(lines: list[Line]) -> Iterator[tuple[Line, Role, bool]]:
    """Each line with its role, and whether it starts a record."""
    if not lines:
        return
    # A file keeps to its habits, so each reading favours what the one before found usual.
    steps = _cheapest(lines, _Habits(_OPENING))
    steps = _cheapest(lines, _habits(lines, steps))
    for line, (state, start) in zip(lines, steps, strict=True):
        yield line, state.role, start


def _habits(lines: list[Line], steps: list[Step]) -> _Habits:
    starts = [(line, state) for line, (state, start) in zip(lines, steps, strict=True) if start]
    usual = Counter(state for _, state in starts)
    states = Counter(state for state, _ in steps)
    titled, untitled = states[State.AUTHORS_AFTER_TITLE], states[State.AUTHORS]
    share = titled / max(1, titled + untitled)
    return _Habits(
        opening={state: 2 * (1 - usual[state] / len(starts)) for state in _OPENING},
        entering={State.AUTHORS: 6 * share, State.AUTHORS_AFTER_TITLE: 1.5 * (1 - share)},
        blank_between_records=sum(line.after_blank for line, _ in starts) > 0.8 * len(starts),
    )


def _cheapest(lines: list[Line], habits: _Habits) -> list[Step]:
    first = {**habits.opening, State.TITLE: 0, State.ABSTRACT: _MISSING}
    totals = {state: cost + lines[0].costs[state.role] for state, cost in first.items()}
    trail: list[dict[State, Step]] = []
    for previous, line in pairwise(lines):
        best = min(totals.values())
        reached: dict[State, float] = {}
        came_from: dict[State, Step] = {}
        for state, total in totals.items():
            if total - best > NEVER / 2:
                continue
            is_header = state is State.TITLE and previous is lines[0]
            closing = 0 if is_header else _CLOSING[state]
            for following, start, cost in _moves(state, previous, line, habits, closing):
                if total + cost < reached.get(following, float("inf")):
                    reached[following] = total + cost
                    came_from[following] = (state, start)
        totals = reached
        trail.append(came_from)

    state = min(totals, key=lambda last: totals[last] + _CLOSING[last])
    steps: list[Step] = []
    for came_from in reversed(trail):
        before, start = came_from[state]
        steps.append((state, start))
        state = before
    return [(state, True), *reversed(steps)]


def _moves(
    state: State, previous: Line, line: Line, habits: _Habits, closing: float
) -> Iterator[tuple[State, bool, float]]:
    """What `line` may be after `state`, whether that starts a record, and what it costs."""

    def entering(following: State) -> float:
        return habits.entering.get(following, 0) + line.costs[following.role]

    yield state, False, _continuing(state.role, previous, line)
    unfinished = state.role is Role.AUTHORS and previous.text[-1] in _COMMAS
    for following, cost in _WITHIN[state].items():
        yield following, False, cost + 3 * unfinished + entering(following)
    if state is State.ABSTRACT and not previous.ends_sentence and not line.after_blank:
        closing += 5 if line.wrapped and line.costs[Role.AREA] > 0 else 1
    if habits.blank_between_records and not line.after_blank:
        closing += 6
    for following, cost in habits.opening.items():
        yield following, True, closing + cost + entering(following)


def _continuing(role: Role, previous: Line, line: Line) -> float:
    """The cost of `line` as more of what the line before it was."""
    cost = line.costs[role]
    if role is Role.ABSTRACT:
        if line.wrapped and not previous.ends_sentence:
            # Prose mentions names too, but a whole line of them is still a sign.
            return min(cost, 1.5 if previous.costs[Role.TITLE] > 2.5 else 6)
        return cost + (0 if line.wrapped else 0.5)
    if role is Role.AUTHORS and previous.text[-1] in _COMMAS:
        return min(cost, 4) if line.wrapped else cost
    if not line.wrapped:
        return NEVER
    # The end of a broken name or title may be one word, which resembles nothing.
    if len(line.text) < 25 and not line.ends_sentence:
        return min(cost, 1)
    return 0.5 + (cost if role is Role.AUTHORS else max(0, cost - 2))
