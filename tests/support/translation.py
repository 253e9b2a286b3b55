"""Checks that a Chinese page can show a message in Chinese."""

import re

from papersearch.messages import Message
from webapp.reasons import translated

FIELD = re.compile(r"\{\w+\}")


def assert_translated(message):
    """`message` may be the cause alone, as a reader gives it."""
    if isinstance(message, Message):  # `test_i18n.py` checks every template.
        return
    whole = message if message.endswith(".") else f"file: {message}."
    chinese = translated(whole, "zh")
    # Names of formats and fields stay, as does what is quoted from a file or from a library.
    ours = re.sub(r"“.*”|（.*）|`.*`", "", chinese)
    assert chinese != whole and not re.search("[a-z]+ [a-z]+ [a-z]+", ours), chinese
