"""Facet values as the page shows them: each with the search that toggles it."""

from dataclasses import dataclass, replace

from papersearch.paper import PATH_SEPARATOR
from papersearch.search.facets import FacetValue
from papersearch.search.parameters import Search
from papersearch.search.results import Results
from papersearch.team.marks import Triage
from webapp.i18n import _
from webapp.presenting import area_label, search_url


@dataclass(frozen=True)
class Choice:
    """An area has no `url` when it is listed only to hold its subareas."""

    key: str
    label: str
    count: int | None = 0
    selected: bool = False
    url: str | None = None
    children: tuple["Choice", ...] = ()


def choices(search: Search, name: str, values: list[FacetValue]) -> list[Choice]:
    return [
        Choice(
            key=f"{name}:{value.value}",
            label=area_label(str(value.value)) if "area" in name else str(value.value),
            count=value.count,
            selected=value.selected,
            url=search_url(_toggled(search, name, value)),
        )
        for value in values
    ]


def area_tree(search: Search, results: Results) -> list[Choice]:
    areas = {choice.key: choice for choice in choices(search, "area", results.facets["area"])}
    subareas = results.facets["subarea"]
    for value, choice in zip(subareas, choices(search, "subarea", subareas), strict=True):
        area, _, subarea = str(value.value).partition(PATH_SEPARATOR)
        key = f"area:{area}"
        parent = areas.get(key) or Choice(key, area_label(area))
        child = replace(choice, label=area_label(subarea or area))
        areas[key] = replace(parent, children=(*parent.children, child))
    return list(areas.values())


def chips(search: Search, results: Results) -> list[Choice]:
    return [
        choice
        for name in search.filters
        for choice in choices(search, name, [v for v in results.facets[name] if v.selected])
    ]


def scope_choices(search: Search, triage: Triage) -> dict[str, list[Choice]]:
    """The filters by the team's own data. They have no counts: each would cost a search."""

    def choice(name: str, value: str, label: str) -> Choice:
        selected = search.scope.get(name) == value
        others = {key: kept for key, kept in search.scope.items() if key not in (name, "asof")}
        url = search_url(search, page=1, scope=others if selected else others | {name: value})
        return Choice(f"{name}:{value}", label, None, selected, url)

    reading = [
        choice("status", "unread", _("Nobody has read it") if triage.me.name else _("Unread")),
        choice("status", "keep", _("Kept")),
        choice("status", "skip", _("Skipped")),
    ]
    if (triage.me.name and triage.lists) or "assigned" in search.scope:
        reading.insert(0, choice("assigned", "me", _("Assigned to me")))
    if since := search.scope.get("since"):
        reading.append(choice("since", since, _("New since you last looked")))
    return {
        "list": [choice("list", str(one.id), one.name) for one in triage.lists],
        "reading": reading,
    }


def _toggled(search: Search, name: str, value: FacetValue) -> Search:
    toggled = search.toggled(name, str(value.value))
    if name == "area" and value.selected:
        for path in search.filters.get("subarea", ()):
            if path.startswith(f"{value.value}{PATH_SEPARATOR}"):
                toggled = toggled.toggled("subarea", path)
    return toggled
