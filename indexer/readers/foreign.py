"""Refuses files that are evidently something else, before they are misread as a listing."""

import re
from collections.abc import Callable

from indexer.readers.entries import Reader
from indexer.readers.source import Source
from indexer.readers.tables import delimited
from papersearch.errors import InputError

_EXPORT = "Export the list as BibTeX, RIS, CSV or JSON"
_PASTE = "Save the list as plain text or CSV"
_BINARY = (
    (rb"\s*%PDF-", "a PDF. Import its citation instead, as BibTeX or RIS"),
    (rb"PK\x03\x04.*word/(?:document|_rels)", f"a Word document. {_PASTE}"),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an .ods spreadsheet. Save it as .xlsx or CSV"),
    (rb"PK\x03\x04|PK\x05\x06", "a zip archive. Unpack it and import the folder"),
    (
        rb"\xd0\xcf\x11\xe0",
        "an old (.xls, .doc) or password-protected Office file. Save it as .xlsx or CSV",
    ),
    (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[ \0]",
        "an archive. Unpack it first; only a single gzip file is read as it is",
    ),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", f"an image. {_PASTE}"),
    (rb"SQLite format 3\0|PAR1\x15", f"a database file. {_EXPORT}"),
)
_MARKUP = (
    (
        r"(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*)?"
        r"<(?:!doctype html|html|head|body|meta|table|div|ul|ol|h[1-6])\b",
        f"an HTML page. {_EXPORT}; if it is named .xls, open it in Excel and save it as .xlsx",
    ),
    (
        r"<[?!](?:xml|doctype)|<(?!(?:p|b|i|em|strong|br|a|img)\b)[a-z][\w:.-]*(?:\s[^<>]*)?>\s*<",
        f"XML, but not an arXiv Atom feed. {_EXPORT}",
    ),
    (r"\{\\rtf", f"an RTF document. {_PASTE}"),
    (r"\[?\s*\{\s*'", "a printed Python value. Write it with json.dump"),
    (
        r"(?:%[^\n]*\n\s*)*\\(?:documentclass|begin\{thebibliography\}|bibitem)",
        "a LaTeX document. Import the .bib file instead",
    ),
)
# A formatted reference: GB/T 7714's "[J].", or the "(2020)." and ", 2020." of other styles.
_REFERENCE = re.compile(
    r"\[[A-Z]{1,2}(?:/OL)?\](?:\.|//)|[.,] \((?:19|20)\d\d[a-z]?\)[.:]"
    r"|^\[\d+\] .*,.* (?:19|20)\d\d\b"
)
_ADDRESS = re.compile(r"(?:https?://|(?:doi:\s*)?10\.\d{4,9}/|(?:arxiv:)?\d{4}\.\d{4})\S*", re.I)


def _binary(source: Source) -> str | None:
    for signature, what in _BINARY:
        if re.match(signature, source.first_bytes, re.DOTALL):
            return f"this is {what}"
    if not source.head_lines:
        return "no papers found, because the file is empty"
    if len(re.findall("[\x01-\x08\x0e-\x19]", source.head)) > 4 + len(source.head) / 100:
        return "this is not a text file, nor a format that we read"
    return None


def _markup(source: Source) -> str | None:
    start = source.head.lstrip()
    kinds = (what for sign, what in _MARKUP if re.match(sign, start, re.IGNORECASE | re.DOTALL))
    return next((f"this is {what}" for what in kinds), None)


def _text(source: Source) -> str | None:
    lines = source.head_lines

    def mostly(test: Callable[[str], object]) -> bool:
        return sum(bool(test(line[:1000])) for line in lines) > 0.7 * len(lines)

    if mostly(_REFERENCE.search):
        return f"this is a list of formatted references, whose parts are not marked. {_EXPORT}"
    if mostly(_ADDRESS.fullmatch):
        return f"this is a list of links or ids, and papersearch fetches nothing. {_EXPORT}"
    if mostly(re.compile(r'"[^"]{1,60}"\s*:|[\[\]{}\s,]+$|".*",?$').match):
        return "this is JSON with other text before it. Remove that text"
    if len(lines) > 3 and mostly(re.compile(r"(?:[A-Z][A-Z0-9]|%\S)\s|[A-Z]{3,4} ?- ").match):
        return f"this is tagged text of an unknown kind, or its first tag is missing. {_EXPORT}"
    return delimited.unknown_table(source)


def _refusing(cause_of: Callable[[Source], str | None]) -> Reader:
    """A row for `READERS` that never reads: it raises, or leaves the file to the rows below."""

    def recognises(source: Source) -> bool:
        if cause := cause_of(source):
            raise InputError(f"{source.name}: {cause}.")
        return False

    return Reader("", recognises, lambda source: iter(()))


BINARY, MARKUP, TEXT = map(_refusing, (_binary, _markup, _text))
