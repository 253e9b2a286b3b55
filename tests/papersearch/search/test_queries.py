"""Queries as people type them, on all of ICML 2026 and on small invented libraries."""

import html
import re
from urllib.parse import parse_qsl

import pytest

from papersearch.papers.venues import tier_of
from papersearch.search.chinese.glossary import with_team_terms
from papersearch.search.english import spellings
from papersearch.search.names import authors
from papersearch.search.names.cache import AuthorCache
from papersearch.search.query.clauses import size
from papersearch.search.query.compiler import compile_query
from papersearch.search.query.interpretation import interpret
from tests.support.data import DATA, corpus, needs_data
from tests.support.waiting import until

FAULTS = DATA.parent / "faults"


def total(site, q="", **parameters):
    return site.search(q, size=1, **parameters)["total"]


def links(page, pattern):
    return [
        html.unescape(url) for url in re.findall(rf'href="/\?([^"]*)"[^>]*{pattern}', page.text)
    ]


@needs_data
@pytest.mark.parametrize(
    ("typed", "same"),
    [
        ("NOT diffusion", "-diffusion"),
        ("2026年 奖励模型", "year:2026 奖励模型"),
        ("奖励模型2024年以来", "奖励模型 year:2024.."),
        ("2026年奖励模型", "奖励模型"),
        ("《奖励模型》", "奖励模型"),
        ("欧阳万里大模型", "欧阳万里 大模型"),
        ("陶大程强化学习", "陶大程 强化学习"),
        ("强化学习陶大程", "陶大程 强化学习"),
        ("policy optimisation", "policy optimization"),
    ],
)
def test_two_ways_to_ask_find_the_same_papers(icml, typed, same):
    assert total(icml, typed) == total(icml, same) > 0


@needs_data
@pytest.mark.parametrize(
    ("term", "english"), [("奖励模型", "reward model"), ("世界模型", "world model")]
)
def test_a_glossary_term_matches_as_a_term(icml, term, english):
    holding = re.compile(english.replace(" ", r"\W+"), re.I)
    papers = (f"{p['title']} {p.get('abstract')}" for p in corpus("icml2026"))
    expected = sum(bool(holding.search(text)) for text in papers)
    assert total(icml, f'"{english}"') < total(icml, term) == pytest.approx(expected, rel=0.1)
    assert total(icml, english) > 2 * expected
    offer = re.search(r'class="phrase">.*?href="/\?(.*?)".*?count">(\d+)', icml.web.get(f"/?q={english}").text)  # fmt: skip
    assert total(icml, **dict(parse_qsl(offer[1]))) == int(offer[2])


@needs_data
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("large langauge model hallucination", "large language model hallucination"),
        ("difusion OR flow", "diffusion OR flow"),
        ('"奖励模型"', "奖励模型"),
        ("models cheating on tests", None),
    ],
)
def test_a_spelling_is_offered_where_a_word_is_wrong(icml, typed, offered):
    found = icml.search(typed)
    assert found["did_you_mean"] == offered
    assert not found["relaxed"] or 0 < found["total"] <= 300


@needs_data
@pytest.mark.parametrize("typed", ["周志华", "Zhihua Zhou", "Michael I. Jordan", "欧阳万里"])
def test_the_author_box_finds_whom_the_search_finds(icml, typed):
    matched = {name.lower() for hit in icml.search(typed)["hits"][:1] for name in hit["highlights"]["authors"]}  # fmt: skip
    boxed = icml.web.get("/api/authors", query_string={"name": typed}).json["authors"]
    assert matched and matched <= {author["value"].lower() for author in boxed}


@needs_data
def test_the_author_box_takes_a_chinese_surname(icml):
    boxed = icml.web.get("/api/authors?name=欧阳").json["authors"]
    assert boxed and all("ouyang" in author["value"].lower() for author in boxed)


@needs_data
@pytest.mark.parametrize("facet", ["author", "person"])
def test_the_author_box_answers_from_memory_as_the_engine_does(icml, facet):
    cache = AuthorCache(icml.cluster, icml.store, facet)
    until(lambda: cache.starting_with("a", 20))
    words = (word for paper in corpus("icml2026") for name in paper["authors"] for word in name.split())  # fmt: skip
    long = sorted({word.lower()[:14] for word in words if re.fullmatch("[A-Za-z]{14,}", word)})
    assert long
    for word in ("a", "wang", "hua", "jord", "zzzz", *long):
        counted = authors.starting_with(icml.cluster, facet, word, 20)
        assert cache.starting_with(word, 20) == counted


@needs_data
def test_a_word_is_found_inside_a_dotted_name(icml):
    texts = [f"{paper['title']} {paper.get('abstract')}".lower() for paper in corpus("icml2026")]
    for word in ("github", "github.com"):
        assert total(icml, word) == sum(bool(re.search(rf"\b{word}\b", text)) for text in texts)


@needs_data
def test_a_start_a_spelling_an_umlaut_and_a_doi_are_found(site):
    site.index(*(FAULTS / f"{name}.jsonl" for name in ("trailing-wildcard", "british-american-spelling", "search-by-identifier")))  # fmt: skip
    site.add({"title": "Rust", "authors": ["Ona Müllner"]}, {"title": "Salt", "authors": ["Bo Roessl", "Xue Li"]})  # fmt: skip
    assert [total(site, q) for q in ("synthes*", "policy optimization", "10.5555/harb.2024.77")] == [2, 2, 1]  # fmt: skip
    assert all(hit["highlights"]["heading"] or hit["highlights"]["abstract"] for hit in site.search("synthes*")["hits"])  # fmt: skip
    found = [site.titles(q) for q in ("Muellner", "Ona Muellner", "author:Muellner", "Rössl", "Bo Rössl", "Xu")]  # fmt: skip
    assert found == [["Rust"]] * 3 + [["Salt"]] * 2 + [[]]


@pytest.mark.parametrize("pair", ["randomized randomised", "analyze analyse", "behavior behaviour", "centers centres", "modeling modelling", "defense defence"])  # fmt: skip
def test_either_spelling_gives_both(pair):
    assert {spellings(word) for word in pair.split()} == {tuple(pair.split())}


@pytest.mark.parametrize("word", ["noise", "pairwise", "supervised", "resize", "promising", "contour", "parameter"])  # fmt: skip
def test_most_words_have_one_spelling(word):
    assert spellings(word) is None


@needs_data
def test_a_subarea_of_one_ticked_area_leaves_the_other_whole(icml):
    both = "/?area=Deep+Learning&area=Theory&inferred=yes"
    (query,) = links(icml.web.get(both), 'data-key="subarea:Deep Learning · Robustness"')
    expected = total(icml, area="Theory") + total(icml, subarea="Deep Learning · Robustness")
    assert icml.web.get(f"/api/search?{query}").json["total"] == expected
    page = icml.web.get(f"/?{query}")
    assert "*" not in re.sub("<.*?>", "", page.text, flags=re.S).partition("papers")[0]
    assert links(page, 'data-key="subarea:Deep Learning · Robustness"') == [both[2:]]
    assert total(icml, area="Theory", subarea="Deep Learning · Robustness") == 0


@needs_data
def test_the_header_of_an_authors_page_searches_the_whole_library(icml):
    header = icml.web.get("/authors/Dacheng Tao").text.partition("</header>")[0]
    assert 'type="hidden"' not in header


@needs_data
def test_every_request_is_within_elasticsearchs_limit_on_clauses(icml):
    glossary = with_team_terms(())
    passage = "基于深度强化学习的多智能体协同控制方法在复杂动态环境中的鲁棒性与泛化能力研究"
    pasted = [paper["abstract"] for paper in corpus("icml2026")[::40] if paper.get("abstract")]
    for text in (*pasted, passage * 30, f'"{passage * 30}"'):
        assert size(compile_query(interpret(text, glossary), relaxed=True).ranking) < 1024
    either = " OR ".join(f"{passage}{n}" for n in range(20))
    assert size(compile_query(interpret(either, glossary)).ranking) < 1024
    assert icml.search(either)["clipped"]


@needs_data
def test_tier_and_code_are_facets(icml):
    assert icml.facet("tier")["spotlight"] == total(icml, tier="spotlight") == 574
    assert icml.search(tier="spotlight")["hits"][0]["tier"] == "spotlight"
    assert icml.facet("code")["yes"] == total(icml, code="yes") > 300
    assert all(hit["code_url"] for hit in icml.search(code="yes")["hits"])


@pytest.mark.parametrize(
    ("decision", "tier"),
    [("Accept (Oral)", "oral"), ("ICML 2023 OralPoster", "oral"), ("notable top 25%", "spotlight"), ("spotlightposter", "spotlight"), ("Accept (regular)", "poster"), ("Doctoral track", None), ("Reject (poster)", None), (None, None)],
)  # fmt: skip
def test_a_decision_gives_a_tier(decision, tier):
    assert tier_of(decision) == tier


@needs_data
def test_a_stand_in_heading_is_marked_in_suggestions_and_tabs(listing):
    paper = listing.search()["hits"][0]
    assert "<title>[Stand-in heading]" in listing.web.get(f"/papers/{paper['id']}").text
    assert "Stand-in heading" in listing.web.get("/parts/suggestions", query_string={"q": paper["heading"][:25]}).text  # fmt: skip
    assert "Remove the filter Unread" in listing.web.get("/overview?status=unread").text
