"""The ways that a name may be typed, as single terms, so that a match lies within one author."""

from functools import lru_cache

from papersearch.names import name_words


@lru_cache(maxsize=50_000)
def indexed_forms(name: str) -> tuple[str, ...]:
    """Both orders, with and without middle names, and with the first initial."""
    words = name_words(name)
    if len(words) < 2:
        return tuple(words)
    *given, family = words
    forms = [
        "".join(words),
        family + "".join(given),
        given[0] + family,
        family + given[0],
        f"{given[0][0]} {family}",
    ]
    return tuple(dict.fromkeys(forms))


def typed_forms(text: str) -> tuple[str, ...]:
    """The indexed forms that someone who types `text` may mean."""
    words = name_words(text)
    initials = [word for word in words if len(word) == 1 and word.isascii()]
    whole = [word for word in words if word not in initials]
    if initials and len(whole) == 1:
        return (f"{initials[0]} {whole[0]}",)
    return tuple(dict.fromkeys(form for form in ("".join(words), "".join(whole)) if form))
