"""Declares a view as an operation of the API."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, get_type_hints

from flask import request
from pydantic import BaseModel, ConfigDict, ValidationError

from papersearch.errors import BadParameter

View = Callable[..., Any]


class Body(BaseModel):
    """A request. Unknown keys are ignored, and no value is converted."""

    model_config = ConfigDict(strict=True, use_attribute_docstrings=True, defer_build=True)


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)


@dataclass(frozen=True)
class Operation:
    status: int
    query: type[BaseModel] | None
    body: type[Body] | None
    reply: type[Reply] | None
    #: Parts of the response that no model describes, as OpenAPI has them.
    response: Mapping[str, Any] = field(default_factory=dict)


def operation(
    status: int = 200,
    *,
    query: type[BaseModel] | None = None,
    reply: type[Reply] | None = None,
    **response: Any,
) -> Callable[[View], View]:
    """The view's name is the operation's id, and its docstring the summary. It gets its `body`
    validated, and returns a `Reply`, or else what `reply` describes."""

    def declare(view: View) -> View:
        hints = get_type_hints(view)
        body, returned = hints.get("body"), hints["return"]

        @wraps(view)
        def run(**arguments: Any) -> Any:
            answer = view(**arguments, body=_validated(body)) if body else view(**arguments)
            if isinstance(answer, Reply):
                return answer.model_dump(), status
            return ("", status) if answer is None else answer

        is_model = isinstance(returned, type) and issubclass(returned, Reply)
        declared = Operation(status, query, body, returned if is_model else reply, response)
        vars(run)["operation"] = declared
        return run

    return declare


def _validated(model: type[Body]) -> Body:
    try:
        sent = request.get_json(silent=True)
    except RecursionError:
        sent = None
    if not isinstance(sent, dict):
        raise BadParameter("Send a JSON object, with `Content-Type: application/json`.")
    try:
        return model.model_validate(sent)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise BadParameter("{place}: {fault}.", place=place, fault=fault["msg"]) from None
