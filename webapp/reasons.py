"""Puts a failure's message into the page's language.

The store and the readers speak English, as logs and the API do, and a job keeps its messages for
readers of either language. So a message is matched against patterns when it is shown.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from babel.messages.pofile import read_po

#: These fields hold a message of their own.
_NESTED = ("cause", "remedy")
#: What these fields may hold. Any other takes any text.
_NARROW = {"n": "[0-9,]+", "m": "[0-9,]+", "word": r"\w+"}
_FIELD = re.compile(r"\{(\w+)\}")
#: A pattern with several open fields is slow on a long line, which a user's text can make.
_LONGEST = 1000


@dataclass(frozen=True)
class _Pattern:
    english: re.Pattern[str]
    translation: str


def translated(message: str, language: str) -> str:
    """Line by line. What no pattern fits stays as it is."""
    return "\n".join(_line(line, language) for line in message.split("\n"))


def _line(text: str, language: str) -> str:
    for pattern in _patterns(language) if len(text) <= _LONGEST else ():
        if found := pattern.english.fullmatch(text):
            values = found.groupdict()
            values |= {name: _line(found[name], language) for name in values.keys() & _NESTED}
            if file := values.get("file"):  # A paste has our own words for a name.
                values["file"] = catalog(language).get(file, file)
            return pattern.translation.format_map(values)
    return text


@cache
def catalog(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    with files("webapp").joinpath(f"translations/reasons.{language}.po").open("rb") as source:
        return {str(entry.id): str(entry.string) for entry in read_po(source) if entry.id}


@cache
def _patterns(language: str) -> list[_Pattern]:
    """Those with the most fixed text come first, since they are the surest."""
    entries = sorted(catalog(language).items(), key=lambda entry: -len(_FIELD.sub("", entry[0])))
    return [_Pattern(_compiled(english), translation) for english, translation in entries]


def _compiled(english: str) -> re.Pattern[str]:
    def group(field: re.Match[str]) -> str:
        return f"(?P<{field[1]}>{_NARROW.get(field[1], '.*?')})"

    return re.compile(re.sub(r"\\\{(\w+)\\\}", group, re.escape(english)))
