"""What views that take a form have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import flash, g

from papersearch.errors import BadParameter, InputError, TooManyAttempts, Unauthorized
from webapp.language import reason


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
