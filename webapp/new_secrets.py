"""A new token or feed address stays in the session for a short while, so that its page can be
reloaded or shown in the other language. The store has only its digest."""

import time

from flask import Response, after_this_request, session

SHOWN_FOR = 10 * 60


def keep(key: str, secret: str | None) -> None:
    if secret:
        session["new_secret"] = [key, secret, time.time() + SHOWN_FOR]


def recall(key: str) -> str | None:
    kept_for, secret, until = session.get("new_secret", (None, None, 0))
    if kept_for != key or until < time.time():
        return None

    @after_this_request
    def unstored(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        return response

    return str(secret)


def forget() -> None:
    session.pop("new_secret", None)
