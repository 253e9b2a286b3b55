"""BibTeX's text and names, as people would write them."""

import re
import unicodedata

from indexer.readers.people import CUT, corporate, given_first, names_in, person
from papersearch.markup import plain, tex

_TOKEN = re.compile(
    r"""(?P<formula>\$(?:[^$\\]|\\.){1,2000}\$|\\\(.{1,2000}?\\\))
    | \\(?P<accent>[`'^~=."]|[uvHrdck](?![A-Za-z]))\s?
        (?P<letter>\{\s?(?:\\[ij]|[^\W\d_])\s?\}|\\[ij](?![A-Za-z])(?:\{\}|\s)?|[^\W\d_])
    | \\(?P<macro>[A-Za-z]+)(?P<end>\{\}|\s)?
    | \\(?P<escaped>.)
    | (?P<brace>[{}])""",
    re.VERBOSE | re.DOTALL,
)
_DECLARATION = re.compile(r"\s*\\([A-Za-z]+)")
_ESCAPED_FORMULA = re.compile(r"\$[^$\\]{0,200}\\[A-Za-z][^$]{0,200}\$")
# Unescaped, these may be taken for markup.
_FRAGILE = "${}_\\~^<>"


def decoded(text: str) -> str:
    """`text` without protective braces, accent macros or escapes. Formulas and styles stay."""
    text = " ".join(text.split())
    if "\\" not in text and "{" not in text:
        return text
    bare, cautious = _decoded(text, keep=""), _decoded(text, keep=_FRAGILE)
    # Zotero and DBLP escape a whole formula that they were given as text.
    if bare == cautious or _ESCAPED_FORMULA.search(bare) or plain(bare) == plain(cautious):
        return bare
    return cautious


def names(field: str) -> list[str]:
    """The names in an author field, given name first. "and others" becomes "et al."."""
    from bibtexparser.middlewares.names import split_multiple_persons_names

    field = " ".join(field.split())
    listed = split_multiple_persons_names(re.sub(r" AND ", " and ", field))
    # Chinese databases, and people, divide names by commas or semicolons instead.
    if len(listed) == 1 and "{" not in re.sub(r"\{\\|\\.\{", "", field):
        is_list = field.count(",") > 2 or re.search("[;；，、]", field)
        if is_list or re.fullmatch(r"[^A-Za-z]+|(?:[^, ]+ [^,]+, ){2}.+", field):
            return names_in(decoded(field))
    return given_first(map(_name, listed))


def _name(name: str) -> str:
    if name == "others":
        return CUT
    # Only commas outside braces divide the parts: "von Last, Jr, First".
    parts, depth = [""], 0
    for piece in re.split(r"(\\.|[{},])", name):
        depth += (piece == "{") - (piece == "}")
        if piece == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += " " if piece == "~" else piece
    family, *rest = (decoded(re.sub(r"(?<!\\)~", " ", part)) for part in parts)
    if not rest:
        return corporate(family) if not re.search(r", [JS]r\.?$", family) else family
    if re.fullmatch(r"[JS]r\.?|I{2,3}", rest[-1]):
        rest = [rest[-1], " ".join(rest[:-1])]
    return person(rest[-1], family, " ".join(rest[:-1]))


def _decoded(text: str, keep: str) -> str:
    kept_braces: list[bool] = []
    argument_at = -1  # Where a brace would open the argument of a macro that stays.

    def replacement(token: re.Match[str]) -> str:
        nonlocal argument_at
        if token["accent"]:
            letter = token["letter"].strip("{}\\ ")
            return unicodedata.normalize("NFC", letter + tex.ACCENTS[token["accent"]])
        if escaped := token["escaped"]:
            return escaped if escaped in "&%#${}_ " and escaped not in keep else token[0]
        if macro := token["macro"]:
            printed = _printed(macro)
            if printed and printed not in keep:
                return printed + (" " if token["end"] == " " and macro not in tex.LETTERS else "")
            argument_at = token.end()
            # Without the braces round it, the macro would run into the next word.
            return token[0] + ("{}" if printed and not token["end"] else "")
        if token["brace"] == "{":
            first = _DECLARATION.match(text, token.end())
            scopes = bool(first and not _printed(first[1]) and not _takes_argument(first[1]))
            kept_braces.append(token.start() == argument_at or scopes)
            return "{" * kept_braces[-1]
        if token["brace"] == "}":
            kept = bool(kept_braces) and kept_braces.pop()
            argument_at = token.end() if kept else -1
            return "}" * kept
        return token[0]

    return _TOKEN.sub(replacement, text)


def _takes_argument(macro: str) -> bool:
    return macro in tex.ACCENTS or macro in tex.WRAPPERS


def _printed(macro: str) -> str | None:
    if macro.startswith("text") and macro not in tex.WRAPPERS and macro not in tex.INSTRUCTIONS:
        return {"textbraceleft": "{", "textbraceright": "}", "textdollar": "$"}.get(
            macro
        ) or tex.symbol(macro)
    return tex.LETTERS.get(macro)
