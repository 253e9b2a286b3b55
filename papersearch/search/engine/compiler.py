"""Turns an interpreted query into an engine query. Pure: no text reaches a script or a parser."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from papersearch import identifiers
from papersearch.folding import CJK, HAS_CJK
from papersearch.search.chinese.glossary import Glossary, area_labels
from papersearch.search.chinese.scripts import simplified
from papersearch.search.names.forms import typed_forms
from papersearch.search.query.concepts import STOP_WORDS, Concept, read_words
from papersearch.search.query.interpretation import Interpretation
from papersearch.search.query.parser import And, Node, Not, Or, Term, Years

Clause = dict[str, Any]

TEXT = ("heading^2", "abstract", "keywords")
#: Harsher stems, which join "generative" and "general". Only best-match queries use them.
STEMS = ("heading.stems^2", "abstract.stems")
CONCEPTS = 0.5
# Weights, beside 1 for a word as it was typed.
OTHER_FORM = 0.6
CHINESE_TERM = 0.3
AUTHOR_WORD = 0.3
NEIGHBOURS = 0.2
WHOLE_NAME = 20
#: The paper with an id comes before those that only mention it.
OWN_IDENTIFIER = 10_000
BEST_MATCH = "20%"
#: With more terms than this, each is sought in fewer forms, to stay within the engine's limits.
_MANY = 16
_MAX_NEIGHBOURS = 24
_SIMPLE_WORD = re.compile(r"[^\W_]+(?:['’]s)?")


@dataclass(frozen=True)
class Compiled:
    """`matching` decides which papers match. `ranking` matches the same ones and scores better."""

    matching: Clause
    ranking: Clause


def compile_query(meaning: Interpretation, *, relaxed: bool = False) -> Compiled:
    compiler = _Compiler(meaning, relaxed)
    required = [compiler.condition(node) for node in meaning.conditions]
    required += [compiler.loose_words()] if meaning.concepts else []
    matching = _all(required) if required else {"match_all": {}}
    boosts = _boosts(meaning)
    return Compiled(
        matching, {"bool": {"must": matching, "should": boosts}} if boosts else matching
    )


class _Compiler:
    def __init__(self, meaning: Interpretation, relaxed: bool) -> None:
        self.meaning = meaning
        self.relaxed = relaxed
        terms = len(meaning.all_concepts) + len(meaning.conditions)
        self.most_forms = 5 if terms <= _MANY else 2 if terms <= 2 * _MANY else 1

    def loose_words(self) -> Clause:
        concepts, words = self.meaning.concepts, self.meaning.words
        clauses = [self.concept(concept, TEXT, loosely=self.relaxed) for concept in concepts]
        if self.relaxed:
            some = {"should": clauses, "minimum_should_match": BEST_MATCH, "boost": CONCEPTS}
            ways: list[Clause] = [{"bool": some}]
            if english := " ".join(concept.english[0] for concept in concepts if concept.english):
                stems = {"query": english, "fields": STEMS, "minimum_should_match": BEST_MATCH}
                ways.append({"combined_fields": stems})
        else:
            ways = [_all(clauses)]
        if len(words) == 2 and all(word.isascii() and word.isalnum() for word in words):
            ways.append(_weighted(_word("".join(words), TEXT), OTHER_FORM))  # "pre training"
        names = _whole_names(self.meaning)
        return _any(
            [*ways, {"terms": {"author_forms": names, "boost": WHOLE_NAME}}] if names else ways
        )

    def condition(self, node: Node) -> Clause:
        match node:
            case And(children):
                return _all([self.condition(child) for child in children])
            case Or(children):
                return _any([self.condition(child) for child in children])
            case Not(child):
                return {"bool": {"must_not": self.condition(child)}}
            case Years(first, last):
                return {"range": {"year": {"gte": first or 0, "lte": last or 9999}}}
            case Term(text, "author"):
                return _author(text)
            case Term(text, "area"):
                names = _area_names(text, self.meaning.glossary)
                return _any([_phrase(name, ("area.words", "subarea.words")) for name in names])
            case Term(text, "identifier"):
                own = {"term": {"identifiers": identifiers.key(text)}}
                ahead = {"constant_score": {"filter": own, "boost": OWN_IDENTIFIER}}
                return _any([ahead, _phrase(text, _exact(TEXT))])
            case Term(text, "venue"):
                return _phrase(text, ("venue.words",))
        fields = ("heading",) if node.field == "title" else TEXT
        if node.quoted:
            exact = _phrase(simplified(node.text), _exact(fields))
            return exact if node.field else _any([exact, _author(node.text)])
        concepts = read_words([node.text], self.meaning.glossary)[:_MANY]
        return _all([self.concept(concept, fields) for concept in concepts])

    def concept(
        self, concept: Concept, fields: tuple[str, ...], *, loosely: bool = False
    ) -> Clause:
        """Any one of the concept's forms. The best one scores."""
        first, *others = concept.english[: self.most_forms] or ("",)
        # A phrase scores for each of its words, so a long form would outdo its own acronym.
        forms = [
            _weighted(_form(form, fields), OTHER_FORM * min(1, _length(first) / _length(form)))
            for form in others
        ]
        if first:
            words = [word for word in first.split() if word.lower() not in STOP_WORDS] or [first]
            each = [_word(word, fields) for word in words]
            forms.append(_any(each) if loosely and not concept.is_chinese else _all(each))
        if concept.is_chinese or self.most_forms > 2:
            weight = CHINESE_TERM if concept.is_chinese else OTHER_FORM
            terms = concept.chinese[: self.most_forms]
            # A term of two characters is one token, so all such terms fit in one clause.
            pairs = [term for term in terms if re.fullmatch(f"[{CJK}]{{2}}", term)]
            forms += [_weighted(_bag(" ".join(pairs), fields), weight)] if pairs else []
            for term in (term for term in terms if term not in pairs):
                in_part = loosely and concept.is_untranslated and len(term) > 2
                forms.append(
                    _weighted(_bag(term, fields) if in_part else _form(term, fields), weight)
                )
        if fields == TEXT and concept.name_forms:
            forms.append({"terms": {"author_forms": concept.name_forms, "boost": WHOLE_NAME}})
        if fields == TEXT and not loosely:
            forms.append(_weighted(_phrase(concept.typed, ("authors.words",)), AUTHOR_WORD))
        return forms[0] if len(forms) == 1 else {"dis_max": {"queries": forms, "tie_breaker": 0.1}}


def _boosts(meaning: Interpretation) -> list[Clause]:
    """Words that stand together in the query count for more where they do so in the paper."""
    runs: list[list[str]] = []
    for concept in meaning.concepts:
        if not (runs and concept.adjacent):
            runs.append([])
        runs[-1] += concept.english[0].split() if concept.english else []
    pairs = list(dict.fromkeys(" ".join(pair) for run in runs for pair in pairwise(run)))
    boosts = [_weighted(_phrase(pair, TEXT[:2]), NEIGHBOURS) for pair in pairs[:_MAX_NEIGHBOURS]]
    if chinese := " ".join(re.findall(f"[{CJK}]{{2,}}", " ".join(meaning.words))):
        boosts.append(_bag(simplified(chinese[:120]), TEXT))
    return boosts


def _whole_names(meaning: Interpretation) -> list[str]:
    """The query, or two neighbouring words of it, may be one author's name."""
    words = [word for word in meaning.words if not HAS_CJK.search(word)][:_MANY]
    candidates = [" ".join(meaning.words)] if len(meaning.words) in (2, 3, 4) else []
    if meaning.is_long:
        candidates += [f"{a} {b}" for a, b in pairwise(words) if a.istitle() and b.istitle()]
    return [form for text in candidates if _one_script(text) for form in typed_forms(text)]


def _one_script(text: str) -> bool:
    return not HAS_CJK.search(text) or bool(re.fullmatch(f"[{CJK}]{{1,2}},? [{CJK}]{{1,2}}", text))


def _author(text: str) -> Clause:
    forms = {"terms": {"author_forms": typed_forms(text)}}
    return _any([forms, _phrase(text, ("authors.words",))])


def _area_names(text: str, glossary: Glossary) -> list[str]:
    plain = simplified(text)
    labelled = [english for english, chinese in area_labels().items() if chinese == plain]
    concepts = read_words([text], glossary)
    translated = concepts[0].english[:2] if len(concepts) == 1 else ()
    return list(dict.fromkeys([text, plain, *labelled[:2], *translated]))


def _word(word: str, fields: tuple[str, ...]) -> Clause:
    """A plain word, or a compound such as `GPT-4o` in its parts or joined."""
    if _SIMPLE_WORD.fullmatch(word):
        return _bag(word, fields)
    joined = re.sub(r"(?<=\w)[-–‐](?=\w)", "", word)
    if joined == word or not _SIMPLE_WORD.fullmatch(joined):
        return _phrase(word, fields)
    return {"dis_max": {"queries": [_phrase(word, fields), _bag(joined, fields)]}}


def _form(text: str, fields: tuple[str, ...]) -> Clause:
    if HAS_CJK.search(text):
        # The main fields hold pairs of characters, so a lone one is only in the exact fields.
        has_lone = re.search(f"(?<![{CJK}])[{CJK}](?![{CJK}])", text)
        return _phrase(text, _exact(fields) if has_lone else fields)
    return _phrase(text, fields) if " " in text else _word(text, fields)


def _length(text: str) -> int:
    return len(re.split(r"[ -]", text))


def _exact(fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.sub(r"^\w+", r"\g<0>.exact", field) for field in fields)


def _bag(text: str, fields: tuple[str, ...]) -> Clause:
    return {"combined_fields": {"query": text, "fields": fields}}


def _phrase(text: str, fields: tuple[str, ...]) -> Clause:
    # A field's weight multiplies a phrase's whole score, unlike in `combined_fields`.
    fields = tuple(field.replace("^2", "^1.2") for field in fields)
    return {"multi_match": {"query": text[:1000], "type": "phrase", "fields": fields}}


def _weighted(clause: Clause, weight: float) -> Clause:
    return {"bool": {"must": clause, "boost": weight}}


def _all(clauses: list[Clause]) -> Clause:
    return clauses[0] if len(clauses) == 1 else {"bool": {"must": clauses}}


def _any(clauses: list[Clause]) -> Clause:
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}
