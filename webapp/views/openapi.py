"""The API's description, put together from the files in `webapp/openapi/`."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import orjson
from flask import Blueprint, request

from webapp.access import Level, open_to

blueprint = Blueprint("openapi", __name__)


@blueprint.get("/api/openapi.json")
@open_to(Level.READER)
def document() -> dict[str, Any]:
    return _merged() | {"servers": [{"url": request.script_root or "/"}]}


@cache
def _merged() -> dict[str, Any]:
    whole: dict[str, Any] = {"openapi": "3.1.0", "info": {"version": version("papersearch")}}
    for file in sorted(files("webapp").joinpath("openapi").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".json"):
            _add(whole, orjson.loads(file.read_bytes()))
    return whole


def _add(whole: dict[str, Any], part: dict[str, Any]) -> None:
    for name, value in part.items():
        if isinstance(value, dict):
            _add(whole.setdefault(name, {}), value)
        elif whole.setdefault(name, value) != value:
            raise ValueError(f"Two files in webapp/openapi/ give {name!r} different values.")
