"""The main job, on the team's own file and on the whole conference."""

import json

from tests.support.data import DATA, needs_data

pytestmark = needs_data


def test_the_listing_has_twenty_papers_in_three_areas(listing):
    assert listing.search()["total"] == 20
    assert listing.facet("area") == {"Deep Learning": 13, "Reinforcement Learning": 6, "Theory": 1}
    assert listing.facet("subarea")["Deep Learning · Large Language Models"] == 12


def test_authors_agree_with_the_real_papers_and_two_lists_are_cut(listing):
    truth = json.loads((DATA / "listing-truth.json").read_text())
    hits = listing.search()["hits"]
    assert [hit["authors"] for hit in hits] == [paper["authors"][:10] for paper in truth]
    assert [n for n, hit in enumerate(hits, 1) if hit["authors_truncated"]] == [9, 13]
    assert len(hits[13]["authors"]) == 10


def test_titles_stay_null_and_headings_name_the_method(listing):
    truth = json.loads((DATA / "listing-truth.json").read_text())
    hits = listing.search()["hits"]
    assert {hit["title"] for hit in hits} == {None}
    for hit, paper in zip(hits, truth, strict=True):
        name, colon, _ = paper["title"].partition(":")
        if colon and " " not in name:
            assert hit["heading"].startswith(name)
    assert hits[15]["heading"].startswith("DR.Q")
    assert hits[16]["heading"].startswith("PrefixRL")


def test_names_are_found_and_markup_is_not(listing):
    totals = {q: listing.search(q)["total"] for q in ("yigit yalin", "等", "textbf")}
    assert totals == {"yigit yalin": 1, "等": 0, "textbf": 0}


def test_an_author_filter_says_how_many_cut_lists_could_hide_the_author(listing):
    found = listing.search(author="Rulin Shao")
    assert (found["total"], found["cut_lists"]) == (2, 1)
    assert "1 other paper has a cut author list" in listing.web.get("/?author=Rulin+Shao").text
    assert listing.search(author="Rulin Shao", area="Theory")["cut_lists"] == 0


def test_the_command_prints_what_the_api_returns(listing):
    printed = listing.cli("search", "reward", "--area", "Deep Learning", "--json").stdout
    assert json.loads(printed) == listing.search("reward", area="Deep Learning")
    assert json.loads(printed)["total"] > 5


def test_the_whole_conference(icml):
    assert icml.search()["total"] == 6628
    areas = icml.facet("area")
    assert (areas["Deep Learning"], areas["Unclassified"], sum(areas.values())) == (2241, 568, 6628)
    assert icml.search(area="Unclassified")["total"] == 568
