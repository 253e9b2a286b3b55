"""The team's own glossary terms. They apply to the next search, with no reindex."""

from sqlalchemy import Connection

from papersearch.errors import BadParameter, NotFound
from papersearch.folding import HAS_CJK
from papersearch.search.chinese.glossary import split_forms
from papersearch.search.chinese.scripts import simplified
from papersearch.store import terms
from papersearch.store.members import Member
from papersearch.team.transactions import writes

MAX_FORMS = 5


@writes
def add(connection: Connection, member: Member, chinese: str, english: str) -> None:
    """Either side may list several forms, with commas between."""
    variants, forms = split_forms(simplified(chinese)), split_forms(english)
    if not variants or not all(HAS_CJK.search(term) and len(term) <= 20 for term in variants):
        raise BadParameter("The term must be Chinese, and at most 20 characters long.")
    usable = all(len(form) <= 80 and any(map(str.isalnum, form)) for form in forms)
    if not 0 < len(forms) <= MAX_FORMS or not usable or not (chinese + english).isprintable():
        raise BadParameter(
            "Give 1 to {most} English forms of at most 80 characters each.", most=MAX_FORMS
        )
    terms.save(connection, dict.fromkeys(variants, ", ".join(forms)))


@writes
def remove(connection: Connection, member: Member, chinese: str) -> None:
    if not (chinese.isprintable() and terms.delete(connection, simplified(chinese))):
        raise NotFound("The team’s glossary has no term “{term}”.", term=chinese)
