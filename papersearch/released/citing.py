"""A name turned round, as the exports of earlier releases did it."""

from papersearch.names import display_name, parts_of


def family_first(name: str) -> str:
    """As "van der Berg, Nela" or "Orm, Jr., Tavi"; unchanged if it is not a person's name."""
    parts = parts_of(name)
    turned = ", ".join(filter(None, (parts.family, parts.suffix, parts.given)))
    return turned if display_name(turned) == name else name
