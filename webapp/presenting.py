"""What templates call to draw papers and to link to searches."""

from dataclasses import replace
from typing import Any

from flask import Flask, request, url_for
from markupsafe import Markup

from papersearch.markup import Span, parse
from papersearch.markup.render import to_html
from papersearch.names import tidy_case
from papersearch.paper import PATH_SEPARATOR, UNCLASSIFIED
from papersearch.search.chinese.glossary import chinese_area
from papersearch.search.facets import WHOLE_AREA
from papersearch.search.highlighting.snippets import snippet_window
from papersearch.search.parameters import MAX_WINDOW, Search
from papersearch.search.ranking.descriptions import MOST
from papersearch.search.results import Hit
from webapp.i18n import _, language


def install(app: Flask) -> None:
    drawing = (heading, snippet, abstract, listed_authors, area_label, value_label)
    linking = (search_url, filter_url, author_url, page_numbers)
    app.jinja_env.globals.update({function.__name__: function for function in drawing + linking})
    app.jinja_env.globals.update(paging_limit=MAX_WINDOW, most_described=MOST)
    app.jinja_env.filters.update(number="{:,}".format, tidy_case=tidy_case, web_link=web_link)


def heading(hit: Hit) -> Markup:
    paper = hit.paper
    spans = parse(paper.record.title) if paper.record.title else (Span(paper.heading),)
    return Markup(to_html(spans, hit.heading_marks))


def snippet(hit: Hit) -> Markup:
    spans = parse(hit.paper.record.abstract or "")
    text = "".join(span.text for span in spans)
    start, end = snippet_window(text, hit.abstract_marks)
    shown = to_html(spans, hit.abstract_marks, (start, end))
    return Markup(f"{'… ' if start else ''}{shown}{' …' if end < len(text) else ''}")


def abstract(hit: Hit) -> Markup:
    return Markup(to_html(parse(hit.paper.record.abstract or ""), hit.abstract_marks, links=True))


def listed_authors(hit: Hit, most: int | None) -> list[str]:
    """The first `most` authors, and any later one that the search matched."""
    names = hit.paper.record.authors
    return [
        name
        for position, name in enumerate(names)
        if most is None or position < most or name in hit.matched_authors
    ]


def search_url(search: Search | None = None, **changes: Any) -> str:
    search = search or Search()
    query = (replace(search, **changes) if changes else search).query_string()
    return f"{request.script_root}/?{query}" if query else f"{request.script_root}/"


def filter_url(name: str, value: object) -> str:
    return search_url(Search(filters={name: (str(value),)}))


def author_url(name: str) -> str:
    return url_for("pages.author", name=name)


def page_numbers(search: Search, total: int) -> list[int | None]:
    """The first page, the last, and those near this one. None stands for a gap."""
    last = -(-min(total, MAX_WINDOW) // search.size)
    near = {1, last, *range(search.page - 2, search.page + 3)}
    numbers: list[int | None] = []
    for number in sorted(page for page in near if 1 <= page <= last):
        if numbers and numbers[-1] != number - 1:
            numbers.append(None)
        numbers.append(number)
    return numbers


def area_label(area: str) -> str:
    """An area, a subarea or a whole path, in the interface's language."""
    if area == UNCLASSIFIED:
        return _("Unclassified")
    parts = area.split(PATH_SEPARATOR)
    return PATH_SEPARATOR.join(map(chinese_area, parts)) if language() == "zh" else area


def value_label(facet: str, value: object) -> str:
    """A facet's value, or a term, in the interface's language."""
    if "area" in facet:
        return area_label(str(value).removesuffix(WHOLE_AREA))
    if facet == "tier":
        labels = {"oral": _("Oral"), "spotlight": _("Spotlight"), "poster": _("Poster")}
        return labels.get(str(value), str(value))
    return _("Has code") if facet == "code" else f"“{value}”" if facet == "term" else str(value)


def web_link(url: str | None) -> str | None:
    """Only http(s) addresses become links; `javascript:` and the like stay text."""
    return url if url and url.lower().startswith(("http://", "https://")) else None
