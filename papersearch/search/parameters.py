"""A search's parameters, checked. The page, the API and the command line all come through here."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode

from papersearch.errors import BadParameter, PageLimit
from papersearch.i18n import Message
from papersearch.search.chinese.scripts import as_indexed
from papersearch.search.facets import FACETS, INFERRED, Filters, filter_clauses
from papersearch.search.query.clauses import Clause, Words

DEFAULT_SIZE = 20
MAX_SIZE = 100
MAX_WINDOW = 10_000
MAX_FILTER_VALUES = 100
MAX_ALSO = 8
MAX_REWRITE = 600
_AREA_FIELD = re.compile("(?:area|领域|方向)[:：]", re.IGNORECASE)
ASSIST = ("yes", "no", "offer")

# `position` is unique, so every order is total and no paper shows on two pages.
SORTS: dict[str, list[Any]] = {
    "relevance": ["_score", "position"],
    "newest": [{"year": {"order": "desc"}}, {"day": {"order": "desc"}}, "_score", "position"],
    "oldest": [{"year": {"order": "asc"}}, {"day": {"order": "asc"}}, "_score", "position"],
    "title": ["heading_order", "position"],
    "added": [{"position": {"order": "desc"}}],
    "likely": ["_score", "position"],  # Until there is a keeper to learn from.
}


@dataclass(frozen=True)
class Scope:
    """A parameter that narrows a search by the team's own data. See `papersearch.scopes`."""

    pattern: str
    expected: Message
    about: str
    #: Whether it may be given several times. Its values are then kept with commas between them.
    repeats: bool = False


_NUMBER = "[0-9]{1,9}", Message("a whole number of at most nine digits")
SCOPES = {
    "list": Scope("[0-9]+", Message("a list’s number"), "Only the papers on this list."),
    "assigned": Scope("me", Message("me"), "Only the papers that are assigned to you."),
    "status": Scope(
        "unread|keep|skip", Message("unread, keep or skip"), "What the team's verdicts come to."
    ),
    "by": Scope("me", Message("me"), "`status` counts your own verdicts alone."),
    "tag": Scope(
        "[^,]*(,[^,]*){0,99}",
        Message("at most 100 tags"),
        "Only papers with one of these tags. It repeats, and is a facet for members.",
        repeats=True,
    ),
    "note": Scope(".+", Message("some words"), "Words of a member's note, or `*` for any note."),
    "import": Scope(*_NUMBER, "Only the papers that this import read."),
    "since": Scope(*_NUMBER, "Only papers that arrived after this point; see a saved search."),
    "of": Scope(
        "[0-9a-f]{16}",
        Message("a saved search’s key"),
        "`since` then means the papers that came to match that saved search, however old.",
    ),
    "asof": Scope(*_NUMBER, "The team's work as it was then, so that pages do not shift."),
}


@dataclass(frozen=True)
class Restriction:
    """What a search's scope comes to, in terms that the engine knows."""

    only_ids: frozenset[str] | None = None
    not_ids: frozenset[str] = frozenset()
    #: Only papers that arrived after the one at this position.
    after_position: int | None = None
    #: The papers of the chosen tags. They narrow what the rest finds, so the tags' counts hold.
    tagged_ids: frozenset[str] | None = None
    #: The positions of some papers. The engine finds many by position far sooner than by id.
    positions: Mapping[str, int] = field(default_factory=dict, compare=False, repr=False)

    def clauses(self) -> list[dict[str, Any]]:
        found = [] if self.only_ids is None else [{"bool": {"should": self._allowed}}]
        found += [{"bool": {"must_not": _among("id", self.not_ids)}}] if self.not_ids else []
        after = {"range": {"position": {"gt": self.after_position}}}
        return found if self.after_position is None else [*found, after]

    def within(self, ids: Iterable[str]) -> Self:
        """This restriction, for only some papers."""
        among = frozenset(ids) if self.only_ids is None else self.only_ids.intersection(ids)
        return replace(self, only_ids=among)

    @cached_property
    def _allowed(self) -> list[Clause]:
        ids = self.only_ids or frozenset()
        known = [position for id, position in self.positions.items() if id in ids]
        rest = ids.difference(self.positions) if len(known) < len(ids) else ()
        return _among("position", known) + _among("id", rest) or [{"match_none": {}}]


def _among(name: str, values: Iterable[str] | Iterable[int]) -> list[Clause]:
    listed = sorted(values)  # The engine takes 65,536 terms to a query.
    return [{"terms": {name: listed[at : at + 60_000]}} for at in range(0, len(listed), 60_000)]


@dataclass(frozen=True)
class Training:
    """What `sort=likely` learns from: papers' ids, in the order of their verdicts."""

    kept: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    #: The papers of the list that is being read.
    among: frozenset[str] | None = None
    #: Papers that were shown and left unread. They come last.
    passed: frozenset[str] = field(default=frozenset(), compare=False)


@dataclass(frozen=True)
class Search:
    q: str = ""
    filters: Filters = field(default_factory=dict)
    sort: str = "relevance"
    page: int = 1
    size: int = DEFAULT_SIZE
    scope: Mapping[str, str] = field(default_factory=dict)
    restriction: Restriction = Restriction()
    #: Further conditions on the papers that the rest finds, as `author:NAME`, `term:PHRASE` or
    #: `theme:KEY`.
    also: tuple[str, ...] = ()
    #: What each of those themes comes to. A plan's search has them.
    themes: Mapping[str, Clause] = field(default_factory=dict, compare=False, repr=False)
    #: Other words for what `q` describes, as a language model gives them.
    rewrite: str = ""
    #: "yes" if inferred areas count as areas. Empty is the default: pages fill it with "yes".
    inferred: str = ""
    training: Training = Training()
    #: "yes" waits for a rewrite. A page seeks one by itself unless this is "no", or "offer",
    #: which lasts for one query.
    assist: str = ""

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """Empty values and unknown names are ignored, as forms and links produce them."""
        given: dict[str, list[str]] = {}
        for name, value in pairs:
            if value := re.sub("[\0-\x1f\ud800-\udfff]", " ", value).strip():
                given.setdefault(name, []).append(value)
        sort = given.get("sort", ["relevance"])[-1]
        if sort not in SORTS:
            raise BadParameter("{name} must be one of {values}.", name="sort", values=list(SORTS))
        if (inferred := given.get("inferred", [""])[-1]) not in ("", "yes", "no"):
            raise BadParameter(
                "{name} must be one of {values}.", name="inferred", values=["yes", "no"]
            )
        assist = given.get("assist", [""])[-1]
        if assist not in ("", *ASSIST):
            raise BadParameter("{name} must be one of {values}.", name="assist", values=ASSIST)
        search = cls(
            inferred=inferred,
            q=given.get("q", [""])[-1],
            filters={name: _filter(name, given[name]) for name in FACETS if name in given},
            sort=sort,
            scope={
                name: ",".join(given[name]) if scope.repeats else given[name][-1]
                for name, scope in SCOPES.items()
                if name in given
            },
            also=_also(given.get("also", [])),
            rewrite=given.get("rewrite", [""])[-1][:MAX_REWRITE],
            assist=assist,
            page=_number("page", given.get("page", ["1"])[-1], 10**9),
            size=_number("size", given.get("size", [str(DEFAULT_SIZE)])[-1], MAX_SIZE),
        )
        if search.offset >= MAX_WINDOW:
            raise PageLimit(
                "Paging stops after {most:,} papers. Narrow the search to see the rest.",
                most=MAX_WINDOW,
            )
        return search

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size

    @property
    def list_id(self) -> int | None:
        """The list whose verdicts count, once the scope has been checked."""
        return int(self.scope["list"]) if "list" in self.scope else None

    @property
    def theme_keys(self) -> list[str]:
        return [one.removeprefix("theme:") for one in self.also if one.startswith("theme:")]

    @property
    def is_narrowed(self) -> bool:
        return bool(self.filters or self.scope or self.also)

    @property
    def has_conditions(self) -> bool:
        """Whether anything but the query decides which papers match."""
        return bool(self.filters or self.also) or self.restriction != Restriction()

    @property
    def with_inferred(self) -> bool:
        return self.inferred == "yes"

    @property
    def is_by_area(self) -> bool:
        names = [*self.filters, *(one.partition(":")[0] for one in self.also)]
        return not INFERRED.isdisjoint(names) or bool(_AREA_FIELD.search(self.q))

    @property
    def is_learnt(self) -> bool:
        return self.sort == "likely" and bool(self.training.kept)

    def spelt_out(self) -> Self:
        """This search as a link must give it, for a page to find the same papers."""
        return replace(self, inferred=self.inferred or "no") if self.is_by_area else self

    def filter_clauses(self, without: str | None = None) -> list[Clause]:
        return filter_clauses(self.filters, without=without, inferred=self.with_inferred)

    def narrowings(self) -> list[Clause]:
        return Restriction(self.restriction.tagged_ids).clauses() + [
            Words().quoted(as_indexed(value))
            if name == "term"
            else self.themes[value]
            if name == "theme"
            else filter_clauses({name: (value,)}, inferred=self.with_inferred)[0]
            for name, _, value in (one.partition(":") for one in self.also)
        ]

    def narrowed(self, name: str, value: object) -> Self:
        """This search's own papers that also have a facet's value, or a term."""
        return replace(self, page=1, also=tuple(dict.fromkeys([*self.also, f"{name}:{value}"])))

    def pairs(self) -> list[tuple[str, str]]:
        """The inverse of `from_pairs`, without the defaults."""
        changed = [
            (name, value)
            for name in ("q", "rewrite", "assist", "sort", "size", "page")
            if (value := getattr(self, name)) != getattr(Search, name)
        ]
        filters = [(name, value) for name, values in self.filters.items() for value in values]
        filters += [("also", value) for value in self.also]
        if self.inferred == "no" or (self.inferred and self.is_by_area):
            filters.append(("inferred", self.inferred))
        return [(name, str(value)) for name, value in (*changed, *filters, *self.scope.items())]

    def query_string(self) -> str:
        return urlencode(self.pairs())

    def toggled(self, name: str, value: str) -> Self:
        """This search with one filter value added or removed, back on its first page."""
        term = FACETS[name].term
        old = self.filters.get(name, ())
        kept = tuple(other for other in old if term(other) != term(value))
        filters = {**self.filters, name: (*old, value) if kept == old else kept}
        return replace(self, page=1, filters={key: v for key, v in filters.items() if v})


def _also(values: list[str]) -> tuple[str, ...]:
    if len(values) > MAX_ALSO:
        raise BadParameter("{name} takes at most {most} values.", name="also", most=MAX_ALSO)
    for name, _, value in (one.partition(":") for one in values):
        if name not in (*FACETS, "term", "theme") or not 0 < len(value) <= (
            60 if name == "term" else 1000
        ):
            raise BadParameter(
                "also must be a facet, “term” or “theme”, a colon, and a short value."
            )
    return tuple(dict.fromkeys(values))


def _filter(name: str, values: list[str]) -> tuple[str, ...]:
    if len(values) > MAX_FILTER_VALUES:
        raise BadParameter("{name} takes at most {most} values.", name=name, most=MAX_FILTER_VALUES)
    if name == "year":
        values = [str(_number(name, value, 9999)) for value in values]
    if name == "code" and set(values) != {"yes"}:
        raise BadParameter("{name} must be one of {values}.", name=name, values=["yes"])
    return tuple({FACETS[name].term(value): value for value in values}.values())


def _number(name: str, value: str, most: int) -> int:
    if not (value.isdecimal() and len(value) < 12 and 1 <= int(value) <= most):
        raise BadParameter("{name} must be a whole number from 1 to {most}.", name=name, most=most)
    return int(value)
