"""What views that take a form have in common."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flask import flash, g

from papersearch.errors import BadParameter, InputError, NotFound, TooManyAttempts, Unauthorized
from webapp.i18n import reason


@contextmanager
def reporting(success: str | None = None) -> Iterator[None]:
    """Tell the next page how the block went. What the person can mend is no error page."""
    try:
        yield
    except (BadParameter, InputError, TooManyAttempts, Unauthorized) as error:
        flash(reason(error.message), "error")
        g.failure = error
    else:
        if success:
            flash(success)


@contextmanager
def removing(success: str) -> Iterator[None]:
    """Like `reporting`. What is gone already counts as removed, so a second click is harmless."""
    with reporting(success), suppress(NotFound):
        yield
