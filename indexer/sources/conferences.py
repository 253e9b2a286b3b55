"""The names of conferences, as people type them."""

import re
from collections.abc import Iterable

_NAME_AND_YEAR = re.compile(
    r"(?P<name>[a-z]{2,12})[ _-]?['’]?(?P<year>(?:19|20)?\d\d)年?"
    r"|(?P<year_first>20\d\d)年?[ _-]?(?P<name_last>[a-z]{2,12})",
    re.IGNORECASE | re.ASCII,
)
_OTHER_NAMES = {"nips": "neurips"}


def name_and_year(text: str) -> tuple[str, int] | None:
    """Of "ICML 2026", "icml2026", "ICML'26" or "2026 ICML". The name is in lower case."""
    if not (found := _NAME_AND_YEAR.fullmatch(text)):
        return None
    name, year = (found["name"] or found["name_last"]).lower(), found["year"] or found["year_first"]
    if len(year) == 2:
        year = ("19" if year > "60" else "20") + year
    return _OTHER_NAMES.get(name, name), int(year)


def among(text: str, venues: Iterable[str]) -> str | None:
    """`text` in its usual spelling, if it names one of `venues` and a year."""
    name, year = name_and_year(text) or ("", 0)
    return next((f"{venue} {year}" for venue in venues if venue.lower() == name), None)
