"""The fields of a JSON request, checked."""

from typing import Any
from urllib.parse import parse_qsl

from flask import request

from papersearch.errors import BadParameter
from papersearch.search.parameters import Search
from papersearch.store import typed
from webapp.services import scoped


def fields() -> dict[str, Any]:
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise BadParameter("Send a JSON object, with `Content-Type: application/json`.")
    return body


def text(name: str) -> str:
    if not isinstance(value := fields().get(name), str):
        raise BadParameter(f"{name} must be a string.")
    return value


def texts(name: str) -> list[str]:
    values = fields().get(name)
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise BadParameter(f"{name} must be an array of strings.")
    return values


def search() -> Search:
    """The field `search` is a query string, as /api/search takes it."""
    return scoped(Search.from_pairs(parse_qsl(typed.text(text("search")).removeprefix("?"))))
