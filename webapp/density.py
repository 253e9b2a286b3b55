"""The compact or the full view of results. A cookie remembers the choice."""

from flask import Flask, Response, g, request

from webapp.i18n import remember

VIEWS = ("compact", "full")


def install(app: Flask) -> None:
    app.add_template_global(view)
    app.after_request(_remember)


def view() -> str:
    if "view" not in g:
        wishes = (request.args.get("view"), request.cookies.get("view"))
        g.view = next((wish for wish in wishes if wish in VIEWS), VIEWS[0])
    return str(g.view)


def _remember(response: Response) -> Response:
    if response.mimetype == "text/html" and request.args.get("view") in VIEWS:
        remember(response, "view", view())
    return response
