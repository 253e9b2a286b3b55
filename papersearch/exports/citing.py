"""What reference managers want to know of a paper, beyond its fields."""

import re
from typing import Literal

from papersearch.names import PARTICLES, display_name
from papersearch.paper import Record

_JOURNAL = re.compile(
    r"journal|transactions|letters|review\b|magazine|\b(?:[JT]MLR|TACL|TPAMI|IJCV|JAIR)\b"
    r"|^(?:nature|science|computational linguistics)\b|学报|杂志|期刊|学刊",
    re.IGNORECASE,
)
_PREPRINTS = re.compile(r"\w*rxiv", re.IGNORECASE)


def kind_of(record: Record) -> Literal["conference", "journal", "other"]:
    """Records do not say what kind of venue they name, so this goes by the name."""
    if not record.venue or _PREPRINTS.fullmatch(record.venue):
        return "other"
    return "journal" if _JOURNAL.search(record.venue) else "conference"


def family_first(name: str) -> str:
    """As "van der Berg, Nela" or "Orm, Jr., Tavi"; unchanged if that would not read back."""
    bare, _, suffix = name.partition(", ")
    words = bare.split()
    if len(words) < 2 or not re.search("[A-Za-z]", bare) or re.search(r"[()]|(?:^| )and ", bare):
        return name
    at = len(words) - 1
    while at > 1 and words[at - 1] in PARTICLES:
        at -= 1
    turned = ", ".join(filter(None, (" ".join(words[at:]), suffix, " ".join(words[:at]))))
    return turned if display_name(turned) == name else name
