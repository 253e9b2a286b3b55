"""Turns a query tree into an engine query. Pure: no text ever reaches a script or a parser."""

import re
from typing import Any

from papersearch.folding import HAS_CJK
from papersearch.search.name_forms import typed_forms
from papersearch.search.query import And, Node, Not, Or, Term, Years

Clause = dict[str, Any]

_TEXT = ["heading^2", "abstract", "keywords"]
_EXACT = ["heading.exact^2", "abstract.exact", "keywords.exact"]


def compile_query(tree: And) -> Clause:
    if not tree.children:
        return {"match_all": {}}
    words = [node.text for node in tree.children if isinstance(node, Term) and not node.field]
    if len(words) < 2:
        return _clause(tree)
    text = " ".join(words)
    boosts = [_phrase(text, _TEXT), {"terms": {"author_forms": typed_forms(text), "boost": 20}}]
    return {"bool": {"must": _clause(tree), "should": boosts}}


def _clause(node: Node) -> Clause:
    match node:
        case And(children):
            return {"bool": {"must": [_clause(child) for child in children]}}
        case Or(children):
            return {"bool": {"should": [_clause(child) for child in children]}}
        case Not(child):
            return {"bool": {"must_not": _clause(child)}}
        case Years(first, last):
            return {"range": {"year": {"gte": first or 0, "lte": last or 9999}}}
        case Term(text, "author"):
            return _author(text)
        case Term(text, "area"):
            return _phrase(text, ["area.words", "subarea.words"])
        case Term(text, "venue"):
            return _phrase(text, ["venue.words"])
        case Term(text, "title", quoted):
            return _phrase(text, ["heading.exact" if quoted else "heading"])
    if node.quoted or (len(node.text) == 1 and HAS_CJK.match(node.text)):
        found = _phrase(node.text, _EXACT)
    elif re.fullmatch(r"\W*[A-Za-z0-9]+\W*", node.text):
        found = {"combined_fields": {"query": node.text, "fields": _TEXT}}
    else:
        found = _phrase(node.text, _TEXT)
    return {"dis_max": {"queries": [found, _author(node.text)]}}


def _author(text: str) -> Clause:
    forms = {"terms": {"author_forms": typed_forms(text)}}
    return {"bool": {"should": [forms, _phrase(text, ["authors.words"])]}}


def _phrase(text: str, fields: list[str]) -> Clause:
    return {"multi_match": {"query": text, "type": "phrase", "fields": fields}}
