"""The check that every other test's engine requests go through."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.data import ROOT
from tests.support.relay import Request
from tests.support.specification import endpoints

ALL = {"match_all": {}}
RESCORE = {"query": {"rescore_query": ALL}}


def fault(line, body=None):
    if isinstance(body, list):
        body = "".join(json.dumps(item) + "\n" for item in body).encode()
    elif isinstance(body, dict):
        body = json.dumps(body).encode()
    return endpoints().fault_in(Request(*line.split(), body or b""))


def search(**body):
    return "POST /papers/_search", body


def field(**mapping):
    return "PUT /papers", {"mappings": {"properties": {"a": mapping}}}


def token_filter(**definition):
    return "PUT /papers", {"settings": {"analysis": {"filter": {"a": definition}}}}


GOOD = [
    ("GET /", None),
    ("HEAD /papers", None),
    ("GET /_cluster/health?wait_for_status=yellow&timeout=5s&pretty", None),
    ("GET /papers-%2A/_alias?expand_wildcards=open,closed", None),
    ("POST /papers/_search?size=3&request_cache=true&filter_path=hits.total,took", None),
    ("POST /papers/_mget", {"ids": ["a", "b"]}),
    ("PUT /papers/_doc/_a", {"anything": [1]}),
    ("PUT /papers/_settings", {"index.blocks.write": True, "index": {"refresh_interval": "1s"}}),
    ("PUT /papers", {"settings": {"analysis": {"analyzer": {"a": {"tokenizer": "standard"}}}}}),
    ("PUT /_bulk?refresh=true", [{"delete": {"_id": "a"}}, {"index": {}}, {"delete": 1}]),
    ("PUT /_bulk", [{"update": {"_id": "a"}}, {"doc": {"year": 2026}}]),
    ("POST /_msearch", [{"index": "papers"}, {"size": 0}, {}, {"query": ALL}]),
    field(properties={"b": {"type": "binary", "doc_values": True}}),
    token_filter(type="synonym_graph", synonyms=["a, b"]),
    search(query={"term": {"id": "a"}}, sort=["_score", {"id": "asc"}], search_after=[1.5, "a"]),
    search(query={"terms": {"_id": ["a"], "boost": 2}}),
    search(query={"function_score": {"functions": [{"filter": ALL, "weight": 2}]}}),
    search(query={"more_like_this": {"like": [{"_id": "a"}, "text"], "fields": ["abstract"]}}),
    search(aggs={"a": {"filter": ALL, "aggs": {"b": {"terms": {"field": "area"}}}}}),
    search(highlight={"fields": {"heading": {}, "abstract": {"number_of_fragments": 0}}}),
    search(suggest={"text": "a", "b": {"term": {"field": "abstract"}}}),
    search(rescore=RESCORE, sort=["_score"]),
]

AGAINST_THE_SPECIFICATION = [
    ("GET /_serach", None, "no endpoint"),
    ("DELETE /papers/_search", None, "no endpoint"),
    ("POST /papers/_search/point_in_time", None, "no endpoint"),
    ("GET /papers/_search?sise=1", None, "?sise: no such parameter"),
    ("GET /papers/_search?size=many", None, "?size: cannot be 'many'"),
    ("GET /_cluster/health?wait_for_status=blue", None, "cannot be 'blue'"),
    ("POST /papers/_refresh", {"a": 1}, "takes no body"),
    ("POST /_aliases", None, "body is missing"),
    ("POST /papers/_search", b"{", "not JSON"),
    ("PUT /papers", {"settings": {"number_of_shard": 1}}, "settings.number_of_shard:"),
    ("PUT /papers/_settings", {"index.highlight.weight_matches_mode.enabled": False}, "weight_"),
    ("PUT /_security/role/a", {"indices": [{"names": "a", "privileges": ["raed"]}]}, "'raed'"),
    ("PUT /_bulk", b'{"delete": {"_id": "a"}}', "no line break"),
    ("PUT /_bulk", [{"index": {"_id": "a"}}], "line 1: another line must follow"),
    ("PUT /_bulk", [{"index": {}}, {}, {"index": {"_type": "a"}}, {}], "line 3.index._type"),
    ("PUT /_bulk", [{"delete": {"_id": "a"}}, {"delete": {"_id": ["a"]}}], "line 2.delete._id"),
    ("PUT /_bulk", [{"index": {}}, "text"], "line 2: expected an object"),
    ("PUT /_bulk", [{"update": {"_id": "a"}}, {"year": 1}], "line 2.year"),
    ("POST /_msearch", [{"size": 0}, {}], "line 1.size"),
    ("POST /_msearch", [{}, {"query": {"mach": {}}}], "line 2.query.mach"),
    (*field(type="flat_object"), "'flat_object' is no kind of Property"),
    (*field(type="keyword", analyzer="a"), "a.analyzer"),
    (*token_filter(type="word_delimiter_graph", catenate_al=True), "a.catenate_al"),
    (*search(size="3"), "size: expected integer"),
    (*search(size=True), "size: expected integer"),
    (*search(query={"bool": {"must": [ALL, {"mach": {}}]}}), "query.bool.must.1.mach"),
    (*search(query={}), "exactly one variant"),
    (*search(query=ALL | {"term": {"id": "a"}}), "exactly one variant"),
    (*search(query={"term": {"id": "a", "area": "b"}}), "exactly one key"),
    (*search(query={"terms": {"id": ["a"], "area": ["b"]}}), "takes one field"),
    (*search(query={"multi_match": {"fields": ["a"]}}), "lacks 'query'"),
    (*search(query={"multi_match": {"query": "a", "type": "frase"}}), "'frase'"),
    (*search(query={"range": {"year": {"from": 2020}}}), "year.from"),
    (*search(highlight={"fields": {"a": {}}, "max_analyzer_offset": 9}), "max_analyzer_offset"),
]

NOT_PORTABLE = [
    ("GET /papers/_search?sort=year,_id:asc", None, "on _id"),
    ("POST /_msearch", [{}, {"sort": ["_id"]}], "on _id"),
    (*search(sort="_id"), "on _id"),
    (*search(sort=["_score", {"_id": {"order": "asc"}}]), "on _id"),
    (*search(aggs={"a": {"top_hits": {"sort": {"_id": "asc"}}}}), "on _id"),
    (*search(aggs={"a": {"terms": {"field": "_id"}}}), "on _id"),
    (*search(rescore=RESCORE, sort=["_score", "id"]), "no sort but by score"),
    (*search(rescore=RESCORE, collapse={"field": "id"}), "collapsed"),
    (*search(**{"from": 9995}), "over 10000"),
    (*search(retriever={"rrf": {"retrievers": []}}), "retriever is ruled out"),
    (*search(runtime_mappings={"a": {"type": "long"}}), "runtime_mappings is ruled out"),
    (*search(query={"query_string": {"query": "a"}}), "query_string is ruled out"),
    (*search(highlight={"fields": {"a": {"max_analyzed_offset": 9}}}), "offset is ruled out"),
    (
        *search(query={"combined_fields": {"query": "", "fields": [], "zero_terms_query": "all"}}),
        "zero_terms_query is ruled out",
    ),
    (*field(type="dense_vector", dims=3), "no dense_vector"),
    (*field(type="flattened"), "no flattened"),
    (*token_filter(type="synonym_graph", synonyms_set="a"), "synonyms_set is ruled out"),
]


@pytest.mark.parametrize(("line", "body"), GOOD)
def test_a_good_request_passes(line, body):
    assert fault(line, body) is None


@pytest.mark.parametrize(("line", "body", "words"), AGAINST_THE_SPECIFICATION + NOT_PORTABLE)
def test_a_bad_request_is_named_each_time(line, body, words):
    assert words in fault(line, body)
    assert words in fault(line, body)


SUITE = """
import pytest, urllib3
from tests.support.relay import Relay

@pytest.fixture(scope="session")
def relay():
    relay = Relay({engine!r})
    yield relay
    relay.close()

def send(relay, path):
    urllib3.request("GET", relay.url + path)

@pytest.fixture(scope="session")
def bad_start(relay):
    send(relay, "/?at_start")

@pytest.fixture
def bad_end(relay):
    yield
    send(relay, "/?at_end")

def test_sends(relay):
    send(relay, "/?in_test")
    relay.requests.clear()

def test_starts(bad_start): pass
def test_ends(bad_end): pass
def test_innocent(relay, bad_start): send(relay, "/")
"""


def test_the_test_that_sent_a_bad_request_fails_and_no_other(relay, tmp_path):
    (tmp_path / "test_it.py").write_text(SUITE.format(engine=relay.engine_url))
    report = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tests.support.specification", "-rA"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    ).stdout
    for words in (
        *(f"?{name}: no such parameter" for name in ("in_test", "at_start", "at_end")),
        "FAILED test_it.py::test_sends",
        "FAILED test_it.py::test_starts",
        "ERROR test_it.py::test_ends",
        "2 failed, 2 passed, 1 error",
    ):
        assert words in report
