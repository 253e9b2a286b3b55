"""What views that take a form have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import flash, g

from papersearch.errors import BadParameter, InputError, TooManyAttempts, Unauthorized
from webapp.language import _


@contextmanager
def reporting(success: str | None = None) -> Iterator[None]:
    """Tell the next page how the block went. What the person can mend is no error page."""
    try:
        yield
    except (BadParameter, InputError, TooManyAttempts, Unauthorized) as error:
        flash(_translated(str(error)), "error")
        g.failure = error
    else:
        if success:
            flash(success)


def _translated(message: str) -> str:
    """The store speaks English. These are the mistakes that people make in the browser."""
    known = {
        "The name or the password is wrong.": _("The name or the password is wrong."),
        "Too many failed logins": _("Too many failed logins. Wait a quarter of an hour."),
        "A password has": _("A password needs at least 8 characters."),
        "A name has": _("A name needs 1 to 64 characters."),
        "There is already a member": _("That name is taken."),
        "There is already a list": _("Another list has that name."),
        "Give it a name": _("Give it a name of 1 to 100 characters."),
        "Choose at least one": _("Choose at least one member."),
        "A note has": _("A note has at most 10,000 characters."),
        "The team needs": _("The team needs at least one admin."),
        "That import has already": _("That import has already been undone."),
        "These two ids already": _("These two are already one paper."),
        "Name some, but not all": _("Tick some of the records, but not all."),
        "The term must be Chinese": _("The term must be Chinese, and at most 20 characters long."),
        "Give 1 to 5 English": _("Give 1 to 5 English forms of at most 80 characters each."),
    }
    return next((text for start, text in known.items() if message.startswith(start)), message)
