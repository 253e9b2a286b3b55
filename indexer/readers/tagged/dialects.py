"""The tagged formats, which differ only in how a tag is written and what each tag means."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Dialect:
    name: str
    #: Matches the start of a line that opens a field. Its first group is the tag.
    tag: re.Pattern[str]
    #: The tag that opens a record, and the one, if any, that closes it.
    start: str
    end: str | None
    #: The tags for each field, best first, divided by "|".
    fields: dict[str, str]
    #: Tags in which each further line is another item, rather than more of the same.
    itemised: str = ""
    #: As `fields`, for the facts that only a citation needs.
    publication: dict[str, str] = field(default_factory=dict)


_RIS_TAGS = (
    "TY|ER|TI|T[1-3]|AU|A[1-4]|AB|N[12]|PY|Y[12]|DA|DO|UR|KW|J[OFA12]|VL|IS|SP|EP|SN|PB|ID|CY|LA"
)
_REFWORKS_TAGS = (
    "RT|SR|ID|A[1-6]|T[1-3]|JF|JO|YR|FD|VO|vo|IS|SP|OP|K1|AB|NO|PB|PP|ED|U[0-9]+|SN|AV|AD|AN|LA|CL"
    "|SF|OT|LK|DO|CN|DB|DS|IP|RD|ST|UL|SL|LL|CR|WT|WV|WP|OL|PMID|PMCID|FL|CD|MD"
)

DIALECTS = (
    Dialect(
        "RIS",
        # The standard has two spaces before the dash. With fewer, "RL - a study" could be prose.
        re.compile(rf"\s*([A-Z][A-Z0-9](?=\s\s[-–])|{_RIS_TAGS})(?:  -|\s*[-–](?:\s|$))"),
        start="TY",
        end="ER",
        fields={
            "title": "TI|T1|CT",
            "authors": "AU|A1",
            "abstract": "AB|N2",
            "venue": "T2|JF|JO|BT|J2|JA|J1|C3",
            "year": "PY|Y1|DA",
            "url": "UR|L2|LK|L1",
            "doi": "DO|DI|M3|L3",
            "keywords": "KW",
            "source_id": "ID|AN",
        },
        itemised="AU|A1|A2|ED|KW|UR",
        publication={
            "type": "TY",
            "entry_type": "TY",
            "editors": "ED|A2",
            "volume": "VL|VO",
            "issue": "IS|CP",
            "first_page": "SP",
            "last_page": "EP",
            "eid": "C7",
            "date": "DA|Y1|PY",
            "publisher": "PB",
            "address": "CY|PP",
            "series": "T3",
            "edition": "ET",
            "chapter": "SE",
            "genre": "M3",
            "numbers": "SN",
            "language": "LA",
            "shortjournal": "J2|JA",
            "shorttitle": "ST",
            "pdf_url": "L1",
            "comment": "N1",
            "database": "DB",
        },
    ),
    Dialect(
        "RefWorks",
        re.compile(rf"(RT(?= +\S+(?: \S+){{0,3}}\s*$)|(?!RT)(?:{_REFWORKS_TAGS}))(?:\s|$)"),
        start="RT",
        end=None,
        fields={
            "title": "T1",
            "authors": "A1",
            "abstract": "AB",
            "venue": "JF|JO|T2",
            "year": "YR|FD",
            "url": "LK|UL",
            "doi": "DO",
            "keywords": "K1",
            "source_id": "ID",
        },
        publication={
            "type": "RT",
            "editors": "A2",
            "volume": "VO|vo",
            "issue": "IS",
            "first_page": "SP",
            "last_page": "OP",
            "date": "FD",
            "publisher": "PB",
            "address": "PP",
            "series": "T3",
            "edition": "ED",
            "degree": "CL",
            "numbers": "SN",
            "language": "LA",
            "shortjournal": "JO",
            "shorttitle": "ST",
            "comment": "NO",
        },
    ),
    Dialect(
        "EndNote",
        re.compile(r"\s*%([A-Za-z0-9+@!#$&()*=?^~<>\[\]])(?:\s|$)"),
        start="0",
        end=None,
        fields={
            "title": "T",
            "authors": "A",
            "abstract": "X",
            "venue": "J|B",
            "year": "D|8",
            "url": "U",
            "doi": "R",
            "keywords": "K",
            "source_id": "M|F",
        },
        itemised="A|E|K|U",
        publication={
            "type": "0",
            "editors": "E",
            "volume": "V",
            "issue": "N",
            "pages": "P",
            "date": "8|D",
            "publisher": "I",
            "address": "C",
            "series": "S",
            "edition": "7",
            "genre": "9",
            "numbers": "@",
            "language": "G",
            "shorttitle": "!",
            "pdf_url": ">",
            "comment": "Z",
        },
    ),
    Dialect(
        "NoteExpress",
        re.compile(r"\s*\{([^{}]{1,40})\}\s*[:：]"),
        start="Reference Type",
        end=None,
        fields={
            "title": "Title|Translated Title",
            "authors": "Author|Translated Author",
            "abstract": "Abstract",
            "venue": "Journal|Secondary Title|Conference Name|Tertiary Title",
            "year": "Year|Date",
            "url": "URL",
            "doi": "DOI",
            "keywords": "Keywords",
        },
        publication={
            "type": "Reference Type",
            "editors": "Editor|Secondary Author",
            "volume": "Volume",
            "issue": "Issue",
            "pages": "Pages",
            "date": "Date",
            "publisher": "Publisher",
            "address": "Place Published",
            "edition": "Edition",
            "genre": "Type of Work",
            "numbers": "ISBN/ISSN|ISBN|ISSN",
            "language": "Language",
        },
    ),
    Dialect(
        "Web of Science",
        re.compile(r"([A-Z][A-Z0-9])(?: (?! *- )|$)"),
        start="PT",
        end="ER",
        fields={
            "title": "TI",
            "authors": "AF|AU",
            "abstract": "AB",
            "venue": "SO|CT",
            "year": "PY|EA",
            "doi": "DI",
            "keywords": "DE|ID",
            "source_id": "UT",
        },
        itemised="AF|AU|BE",
        publication={
            "type": "DT|PT",
            "editors": "BE",
            "volume": "VL",
            "issue": "IS",
            "first_page": "BP",
            "last_page": "EP",
            "eid": "AR",
            "date": "PD",
            "publisher": "PU",
            "address": "PI",
            "series": "SE",
            "numbers": "SN|BN",
            "language": "LA",
            "shortjournal": "JI",
        },
    ),
    Dialect(
        "PubMed",
        re.compile(r"(?=.{4}[-–])([A-Z]{2,4})\s*[-–](?:\s|$)"),
        start="PMID",
        end=None,
        fields={
            "title": "TI|BTI",
            "authors": "FAU|AU|CN",
            "abstract": "AB",
            "venue": "JT|TA",
            "year": "DP",
            "doi": "AID|LID",
            "keywords": "OT|MH",
            "source_id": "PMID",
        },
        publication={
            "type": "PT",
            "editors": "FED|ED",
            "volume": "VI",
            "issue": "IP",
            "pages": "PG",
            "date": "DP",
            "publisher": "PB",
            "numbers": "IS|ISBN",
            "language": "LA",
            "shortjournal": "TA",
        },
    ),
)
