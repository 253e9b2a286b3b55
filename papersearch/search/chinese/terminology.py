"""The glossary's Chinese for the terms that an English text uses."""

import re
from collections.abc import Sequence
from functools import cache

from papersearch.search.chinese.glossary import Entry, english_key, shipped_entries

MOST_SHIPPED = 25
_LONGEST_TERM = 8


def terms_in(text: str, team: Sequence[Entry]) -> dict[str, str]:
    """All of the team's terms, which win, and then the first of the shipped ones."""
    words = re.findall(r"[^\W_]+[+#]*", text)
    runs = (words[at : at + n + 1] for at in range(len(words)) for n in range(_LONGEST_TERM))
    keys = dict.fromkeys(english_key(" ".join(run)) for run in runs)
    own = {english_key(form): (form, e.chinese[0]) for e in team for form in e.english}
    shipped = [_shipped()[key] for key in keys if key in _shipped() and key not in own]
    return dict([own[key] for key in keys if key in own] + shipped[:MOST_SHIPPED])


@cache
def _shipped() -> dict[str, tuple[str, str]]:
    """Terms of several words. A single word has too many senses to prescribe one."""
    pairs = ((entry.english[0], entry.chinese[0]) for entry in reversed(shipped_entries()))
    return {english_key(english): (english, term) for english, term in pairs if " " in english}
