"""What the tests on real papers check, on an invented conference that is always at hand."""

import html
import json
import re
from collections import Counter

import pytest

from papersearch import engine
from papersearch.errors import EngineUnavailable
from papersearch.exports.service import FORMATS
from papersearch.search.chinese.glossary import with_team_terms
from papersearch.search.layout import definition
from papersearch.search.names import authors
from papersearch.search.names.cache import AuthorCache
from papersearch.search.query.clauses import size
from papersearch.search.query.compiler import compile_query
from papersearch.search.query.interpretation import interpret
from tests.support.data import ROOT
from tests.support.waiting import until

TOPICS = [
    ("Reward models for maze{n}", "Policy optimization suffers from reward hacking by length bias.", "Deep Learning · Robustness"),
    ("A diffusion sampler for lattice{n}", "We synthesize crystals. Code: github.com/invented/x{n}", "Deep Learning · Generative Models"),
    ("Bandits on graph{n}", "The reward of a linear model is learnt with low regret.", "Theory · Bandits"),
]  # fmt: skip
PEOPLE = ["Yunlu Ouyang", "Ruolan Qiu", "Ona Müllner", "Tavi N. Orm", "Nela Brisk", "Bo Vey", "Ada Lind"]  # fmt: skip
PAPERS = [
    {
        **dict(zip(("title", "abstract", "area"), (part.format(n=n) for part in TOPICS[n % 3]), strict=True)),
        "authors": [PEOPLE[n % 7], PEOPLE[(n % 7 + 1 + n % 2) % 7]],
        "decision": "Accept (spotlight)" if n < 9 else "Accept (regular)",
        "doi": f"10.5555/maze.{n}",
        "venue": "MAZE",
        "year": 2026,
    }
    for n in range(90)
]  # fmt: skip


@pytest.fixture(scope="module")
def conference(install):
    with install() as site:
        site.add(*PAPERS)
        yield site


@pytest.fixture(scope="module")
def pasted(install):
    with install() as site:
        site.add(
            {"abstract": "We propose Lantern, a \\textbf{probe} of reward drift.", "authors": ["Işıl Orm"]},
            {"abstract": "We study folded sheets at length.", "authors": ["Bo Vey", "等"]},
        )  # fmt: skip
        yield site


@pytest.mark.parametrize(
    ("queries", "total"),
    [
        (["奖励模型", "《奖励模型》", "2026年奖励模型", "奖励模型2024年以来", "policy optimisation", "synthes*", "github", "github.com"], 30),
        (["reward model", "NOT diffusion", "-diffusion"], 60),
        (["欧阳云路奖励模型", "奖励模型欧阳云路", "欧阳云路 奖励模型"], sum(PEOPLE[0] in paper["authors"] for paper in PAPERS[::3])),
        (["Muellner", "author:Muellner"], sum(PEOPLE[2] in paper["authors"] for paper in PAPERS)),
        (["10.5555/maze.7"], 1),
    ],
)  # fmt: skip
def test_totals(conference, queries, total):
    assert {q: conference.search(q)["total"] for q in queries} == dict.fromkeys(queries, total)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("difusion OR bandits", "diffusion OR bandits"), ('"奖励模型"', "奖励模型"), ("regret", None)],
)
def test_another_query_is_offered(conference, typed, offered):
    assert conference.search(typed)["did_you_mean"] == offered


@pytest.mark.parametrize(("typed", "name"), [("欧阳", 0), ("欧阳云路", 0), ("Qiu Ruolan", 1), ("Tavi N. Orm", 3)])  # fmt: skip
def test_the_author_box_takes_names_as_the_search_does(conference, typed, name):
    boxed = conference.web.get("/api/authors", query_string={"name": typed}).json["authors"]
    assert [one["value"] for one in boxed] == [PEOPLE[name]]


def test_author_counts_are_exact_from_the_engine_and_from_the_cache(conference):
    counts = Counter(name for paper in PAPERS for name in paper["authors"])
    assert conference.facet("author") == counts
    cache = AuthorCache(conference.cluster, conference.store, "author")
    until(lambda: cache.starting_with("o", 20))
    assert {
        one.value: one.count
        for one in authors.labelled(conference.store, "author", cache.starting_with("o", 20))
    } == {name: counts[name] for name in (PEOPLE[0], PEOPLE[2], PEOPLE[3])}


def test_a_request_that_fails_beside_others_fails_them_all(conference):
    good, bad = {"size": 0}, {"size": 0, "aggs": {"words": {"terms": {"field": "abstract"}}}}
    answers = engine.ask_at_once(conference.cluster, [good, {"query": {"match_none": {}}}])
    assert [one["hits"]["total"]["value"] for one in answers] == [len(PAPERS), 0]
    with pytest.raises(EngineUnavailable, match="answered 400"):
        engine.ask_at_once(conference.cluster, [good, bad])


def test_facets(conference):
    assert conference.facet("tier") == {"spotlight": 9, "poster": 81}
    assert conference.facet("code") == {"yes": 30}
    page = conference.web.get("/?area=Deep+Learning&area=Theory").text
    link = re.search(r'href="/\?([^"]*)"[^>]*data-key="subarea:Deep Learning · Robustness"', page)
    assert conference.web.get(f"/api/search?{html.unescape(link[1])}").json["total"] == 60
    assert 'type="hidden"' not in conference.web.get("/authors/Bo Vey").text.partition("</header>")[0]  # fmt: skip


@pytest.mark.parametrize(("query", "is_distinctive"), [("hacking", True), ("", False)])
def test_the_overviews_terms(conference, query, is_distinctive):
    picture = conference.web.get("/api/overview", query_string={"q": query}).json
    assert picture["distinctive"] == is_distinctive and "length bias" in json.dumps(picture)


def test_the_command_prints_what_the_api_returns(conference):
    printed = conference.cli("search", "reward", "--area", "Theory", "--json").stdout
    assert json.loads(printed) == conference.search("reward", area="Theory")


def test_a_long_query_is_within_the_limit_on_clauses(conference):
    passage = "基于深度强化学习的多智能体协同控制方法在复杂动态环境中的鲁棒性与泛化能力研究"
    for text in (passage * 30, f'"{passage * 30}"'):
        meaning = interpret(text, with_team_terms(()))
        assert size(compile_query(meaning, relaxed=True).ranking) < 1024
    assert conference.search(" OR ".join(f"{passage}{n}" for n in range(20)))["clipped"]


def test_a_joined_compound_is_one_token_so_its_graph_needs_no_flattening(conference):
    analyzer = definition("analysis")["analyzer"]["multilingual"]
    plain = {key: analyzer[key] for key in ("char_filter", "tokenizer", "filter")}
    text = "基于GPT-4o的强化-学习 a-b-c-d x--y -a- pass@k Qwen3-30B-A3B’s ε-greedy"

    def tokens(request):
        found = conference.engine("POST", f"/{conference.settings.index}/_analyze", request | {"text": text})  # fmt: skip
        return [(token["position"], token["token"]) for token in found["tokens"]]

    assert tokens(plain) == tokens(plain | {"filter": [*plain["filter"], "flatten_graph"]})


def test_the_gaps_of_a_paste_are_shown(pasted):
    lantern = pasted.search("isil orm")["hits"][0]
    assert (lantern["title"], lantern["heading"][:7]) == (None, "Lantern")
    assert "<title>[Stand-in heading]" in pasted.web.get(f"/papers/{lantern['id']}").text
    assert "Stand-in heading" in pasted.web.get("/parts/suggestions?q=Lantern").text
    assert [pasted.search(q)["total"] for q in ("probe", "textbf", "等")] == [1, 0, 0]
    assert pasted.search(author="Işıl Orm")["cut_lists"] == 1


def test_importing_an_export_of_the_examples_changes_nothing(site):
    site.index(*(ROOT / "examples" / name for name in ("listing.txt", "papers.jsonl")))
    total = site.search()["total"]
    for name in FORMATS:
        exported = site.write(site.web.get(f"/api/export?format={name}&keys=readable").data)
        assert site.index(exported) == {"added": 0, "enriched": 0, "unchanged": total, "skipped": 0}
