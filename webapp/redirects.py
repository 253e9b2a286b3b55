"""Where a form leads when it is sent from one of several pages."""

from flask import redirect, request
from flask.typing import ResponseReturnValue


def go_back(otherwise: str, anchor: str = "") -> ResponseReturnValue:
    came_from = request.referrer or ""
    ours = came_from.startswith(request.url_root)
    return redirect((came_from if ours else otherwise) + (f"#{anchor}" if anchor else ""), 303)
