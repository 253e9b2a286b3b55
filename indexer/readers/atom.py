"""The Atom feed that arXiv's API answers with."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from indexer.readers.arxiv import preprint
from indexer.readers.entries import Entry, Problem, Reader
from indexer.readers.source import Source
from indexer.readers.values import entry_from
from papersearch.errors import InputError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_DEPTH = 100


def recognises(source: Source) -> bool:
    head = source.head
    is_feed = source.head_lines[0].startswith("<") and re.search(r"<(?:\w+:)?feed[\s>]", head)
    return bool(is_feed) and "arxiv.org" in head


def read(source: Source) -> Iterator[Entry | Problem]:
    for number, element in enumerate(_entries(source), 1):
        yield _entry(number, element)


def _entries(source: Source) -> Iterator["Element"]:
    from defusedxml import DefusedXmlException, ElementTree

    depth = 0
    try:
        with source.stream() as text:
            # XML allows nothing before its declaration, but editors leave blank lines there.
            text.read(source.head.index("<"))
            for event, element in ElementTree.iterparse(text, ("start", "end")):
                depth += 1 if event == "start" else -1
                if depth > MAX_DEPTH:
                    raise InputError(f"{source.name}: the XML is nested too deeply.")
                if event == "end" and element.tag.rpartition("}")[2] == "entry":
                    yield element
                    element.clear()
    except DefusedXmlException as error:
        raise InputError(
            f"{source.name}: the XML declares entities, which are refused because they can "
            "expand without end. arXiv's own feeds have none."
        ) from error
    except ElementTree.ParseError as error:
        raise InputError(f"{source.name}: the XML is damaged or cut short ({error}).") from error


def _entry(number: int, element: "Element") -> Entry | Problem:
    def text(name: str) -> str:
        child = element.find(f"{{*}}{name}")
        return "" if child is None else "".join(child.itertext()).strip()

    if "/api/errors" in text("id"):
        return Problem(number, f"arXiv answered with an error ({text('summary')[:200]})")
    categories = [*element.findall("{*}primary_category"), *element.findall("{*}category")]
    category = categories[0].get("term", "") if categories else ""
    # The daily feeds put the id and the kind of announcement before the abstract.
    abstract = re.sub(r"\AarXiv:\S+ Announce Type: \S+\s+Abstract: ", "", text("summary"))
    fields = preprint(
        text("id").replace("arXiv.org:", "arXiv:"), abstract, category, text("published")
    )
    names = [name.text or "" for name in element.findall("{*}author/{*}name")]
    return entry_from(
        number,
        {
            "title": [text("title")],
            "authors": [names, text("creator")],
            "doi": [text("doi"), text("DOI")],
            **{field: [value] for field, value in fields.items()},
        },
    )


READER = Reader("arXiv Atom", recognises, read, unit="entry")
