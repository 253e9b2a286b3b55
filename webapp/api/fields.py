"""`fields=`, which cuts the reply to a search down to what a program wants."""

from typing import Any

from flask import request
from pydantic import Field

from papersearch.errors import BadParameter
from webapp.api.results import Hit

PARAMETER = (
    str,
    Field(
        "",
        description="Keys of a hit, with commas between. Each hit then has only `id` and these, "
        "whatever its schema requires, and `facets` is empty unless it is named too.",
    ),
)


def trimmed(results: dict[str, Any]) -> dict[str, Any]:
    wanted = ",".join(request.args.getlist("fields")).replace(",", " ").split()
    if not wanted:
        return results
    if not set(wanted) <= (known := {*Hit.model_fields, "facets"}):
        raise BadParameter("fields takes any of {values}.", values=sorted(known))
    keys = [key for key in dict.fromkeys(["id", *wanted]) if key != "facets"]
    papers = {
        part: [{key: hit.get(key) for key in keys} for hit in results[part]]
        for part in ("hits", "related")
    }
    return results | papers | ({} if "facets" in wanted else {"facets": {}})
