"""The parameters of a search, drawn from the tables by which `Search.from_pairs` checks them."""

from typing import Any, Literal
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field, create_model

from papersearch.search.facets import FACETS
from papersearch.search.parameters import (
    ASSIST,
    DEFAULT_SIZE,
    MAX_FILTER_VALUES,
    MAX_SIZE,
    MAX_WINDOW,
    SCOPES,
    SORTS,
    Search,
)
from papersearch.team import validation
from webapp.services import scoped

_FILTER = "Filters repeat: OR within one, AND across them."
_PARAMETERS: dict[str, Any] = {
    "q": (str, Field("", description="Words in English or Chinese. Quotes mean exact.")),
    **{
        name: (list[str], Field([], max_length=MAX_FILTER_VALUES, description=_FILTER))
        for name in FACETS
    },
    **{name: (str, Field("", description=scope.about)) for name, scope in SCOPES.items()},
    "also": (
        list[str],
        Field([], description="Narrows the matches: `term:PHRASE`, `FACET:VALUE`."),
    ),
    "inferred": (
        Literal["no", "yes"],
        Field("no", description="Whether `area` and `subarea` include inferred areas."),
    ),
    "rewrite": (str, Field("", description="Other words for what `q` describes.")),
    "assist": (
        str,
        Field(
            "no",
            description="`yes` waits for the language model to rewrite a description.",
            json_schema_extra={"enum": list(ASSIST)},
        ),
    ),
    "sort": (str, Field("relevance", json_schema_extra={"enum": list(SORTS)})),
    "page": (int, Field(1, ge=1, description=f"Paging stops after {MAX_WINDOW:,} papers.")),
    "size": (int, Field(DEFAULT_SIZE, ge=1, le=MAX_SIZE)),
}
#: The parameters that say which papers match.
MATCHING = ("q", "rewrite", "assist", *FACETS, "also", "inferred", *SCOPES)
EVERY = tuple(_PARAMETERS)
QUERY_STRING = "A query string as /api/search takes it, such as `q=reward+hacking&year=2026`."


def parameters(*names: str, **others: Any) -> type[BaseModel]:
    """Some of a search's parameters, and any others as Pydantic fields."""
    return create_model("Query", **others, **{name: _PARAMETERS[name] for name in names})


def search_in(query_string: str) -> Search:
    return scoped(Search.from_pairs(parse_qsl(validation.text(query_string).removeprefix("?"))))
