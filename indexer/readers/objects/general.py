"""Objects whose keys are the usual names of our fields, as those of our own API are."""

from typing import Any

from indexer.readers.fields import Layout
from indexer.readers.people import corporate, person
from indexer.readers.values import Offers, Value

# A wrong type here would lose part of the paper. Under other names it may mean something else.
_OWN_TEXTS = frozenset({"title", "abstract", "area", "subarea", "url", "doi", "decision"})


def offers(item: dict[str, Any], places: Layout) -> Offers | str:
    """The values for each field, or why they cannot be read."""
    values = list(item.values())
    found: dict[str, list[Value]] = {}
    for field, indexes in places.items():
        offered = found[field] = []
        for at in indexes:
            value = values[at]
            if type(value) is str:
                offered.append(value)
            elif value is None or value != value or value in ([], {}):  # NaN differs from itself.
                continue
            elif (converted := _converted(field, value)) is not None:
                offered.append(converted)
            elif field in ("authors", "keywords"):
                return f"{list(item)[at]!r} must be a list of texts"
            elif (key := list(item)[at]) in _OWN_TEXTS:
                return f"{key!r} must be text"
    return found


def text(value: Any) -> str:
    """`value` if it is text, else nothing."""
    return value.strip() if isinstance(value, str) else ""


def _converted(field: str, value: Any) -> Value | None:
    if isinstance(value, bool):
        return str(value) if field == "authors_truncated" else None
    if field in ("authors", "keywords"):
        items = [value] if isinstance(value, dict) else value
        if not isinstance(items, list):
            return None
        names = [item if type(item) is str else _name(item) for item in items if item is not None]
        return None if None in names else [name for name in names if name]
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value) if field == "abstract" else value
    return _name(value) if field in ("venue", "area", "subarea") else None


def _name(item: Any) -> str | None:
    if not isinstance(item, dict):
        return None

    def part(*keys: str) -> str:
        return next(filter(None, (text(item.get(key)) for key in keys)), "")

    given = part("given", "firstName", "first_name", "first")
    if family := part("family", "lastName", "last_name", "last"):
        particles = part("dropping-particle"), part("non-dropping-particle")
        return person(given, " ".join(filter(None, (*particles, family))), part("suffix"))
    name = part("fullname", "fullName", "full_name", "name", "display_name")
    return name or corporate(part("literal")) or given or None
