"""Seeded property tests: what is written comes back, and damage never crashes a reader."""

import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.readers.bibtex.text import decoded
from papersearch.errors import InputError
from tests.indexer.readers.samples import PAPERS, WRITERS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

WORDS = """drift ER TY AB RT title, abstract; Authors "slow" it's 9% Q&A a|b n<k $x_1$
    (toy) 强化学习 Køvrak = @misc #1 - 2020 and et al.""".split()
phrases = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
names = st.sampled_from(
    ["Tavi Orm", "Işıl Køvrak", "Pia van der Ekk", "周岚", "N. O'Brisk", "Lan QI"]
)
papers = st.tuples(
    st.none() | phrases.map(lambda words: f"On {words}".strip()),
    st.lists(names, min_size=1, max_size=4, unique=True).map(tuple),
    phrases.map(lambda words: f"We study {words}".strip() + "."),
)
KEYS = """title authors author abstract year id forum content value replyto details replies
    type issued date-parts family status site virtualsite_url categories authors_parsed
    versions invitations venue cdate""".split()
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


def _assert_sound(read, content):
    try:
        result = read(content)
    except InputError as error:
        assert str(error).startswith("papers")
        return
    assert all(problem.line > 0 for problem in result.problems)
    for record in result.records:
        assert record.title or record.abstract
        assert orjson.dumps(record.to_json())


@pytest.mark.parametrize("format", WRITERS)
@seeded
@given(papers=st.lists(papers, max_size=4))
def test_what_is_written_comes_back(read, format, papers):
    papers = [PAPERS[0], *papers]
    result = read(WRITERS[format](papers))
    assert [(r.title, r.authors, r.abstract) for r in result.records] == papers
    assert not result.problems


@pytest.mark.parametrize("format", WRITERS)
@seeded
@given(
    edits=st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 30),
            st.binary(max_size=3) | st.text('\n\t"{}[]@#%:,;|\\<>*- ', max_size=4).map(str.encode),
        ),
        max_size=4,
    )
)
def test_damage_never_crashes(read, format, edits):
    content = WRITERS[format](PAPERS)
    content = content.encode() if isinstance(content, str) else content
    for place, length, inserted in edits:
        at = int(place * len(content))
        content = content[:at] + inserted + content[at + length :]
    _assert_sound(read, content)


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"type": "book", "issued": {}},
        {"status": "", "site": "", "author": ""},
        {"virtualsite_url": ""},
        {"categories": "", "authors_parsed": []},
        {"id": "x", "content": {"title": "A"}},
    ],
)
@seeded
@given(changes=st.dictionaries(st.sampled_from(KEYS), values, max_size=5))
def test_no_json_value_crashes(read, shape, changes):
    _assert_sound(read, json.dumps([{"title": "A"} | shape | changes]))


@seeded
@given(words=st.lists(st.tuples(st.sampled_from(["Drift", "RL", "$x_{1}$"]), st.integers(0, 3))))
def test_protective_braces_change_nothing(words):
    protected = " ".join("{" * depth + word + "}" * depth for word, depth in words)
    assert decoded(protected) == " ".join(word for word, _ in words)
