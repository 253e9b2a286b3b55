import pytest

from tests.support.samples import numbered


@pytest.fixture(scope="module")
def three(install):
    with install() as site:
        site.add(
            {"title": "b", "area": "X", "subarea": "Other", "authors": ["Tavi Orm"], "year": 2024},
            {"title": "C", "area": "X", "authors": ["Nela Brisk"], "year": 2026, "venue": "MAZE"},
            {"title": "Á", "area": "Y", "subarea": "Other", "authors": ["Tavi Orm"], "year": 2025},
        )
        yield site


def test_ticking_a_value_keeps_its_siblings_counts(three):
    assert three.search(area="X")["total"] == 2
    assert three.facet("author", area="X") == {"Tavi Orm": 1, "Nela Brisk": 1}
    assert three.search(area="X")["facets"]["area"] == [
        {"value": "X", "count": 2, "selected": True},
        {"value": "Y", "count": 1, "selected": False},
    ]


def test_or_within_a_facet_and_across(three):
    assert three.titles(area=["X", "Y"], author="Tavi Orm") == ["b", "Á"]
    assert three.titles(year=[2024, 2026], venue="MAZE") == ["C"]


def test_a_subarea_is_its_whole_path(three):
    assert three.facet("subarea") == {"X · Other": 1, "Y · Other": 1}
    assert three.titles(subarea="Y · Other") == ["Á"]


@pytest.mark.parametrize(
    ("sort", "titles"),
    [
        ("relevance", "bCÁ"),
        ("newest", "CÁb"),
        ("oldest", "bÁC"),
        ("title", "ÁbC"),
        ("added", "ÁCb"),
    ],
)
def test_sorts(three, sort, titles):
    assert "".join(three.titles(sort=sort)) == titles


def test_one_value_for_each_name(site):
    names = ["RUOLAN QIU", "Ruolan Qiu", "Ruolan qiu", "Isil Kovrak", "Işıl Køvrak"]
    names += ["Tavi McNamara", "TAVI MCNAMARA", "Nela van der Berg"]
    site.add(*({"title": f"Study {n}", "authors": [name]} for n, name in enumerate(names)))
    expected = {"Ruolan Qiu": 3, "Işıl Køvrak": 2, "Tavi McNamara": 2, "Nela van der Berg": 1}
    assert site.facet("author") == expected
    assert site.search(author="isil kovrak")["total"] == 2


def test_an_author_outside_the_top_can_be_found_ticked_and_unticked(site):
    crowd = [f"Tavi Orm{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    site.add(*numbered(2, authors=crowd), {"title": "Alone", "authors": ["Zoë Ruo-Lan", "裘若兰"]})
    assert "Zoë Ruo-Lan" not in site.facet("author")
    for typed in ("zoe", "Ruo", "lan", "ruo z", "ZOË R"):
        found = site.web.get("/api/authors", query_string={"name": typed}).json["authors"]
        assert found == [{"value": "Zoë Ruo-Lan", "count": 1, "selected": False}]
    for typed, count in (("若兰", 1), (".*", 0), ("(", 0), ("\\", 0), ('"@ <1-9>', 0), ("😀", 0)):
        assert (
            len(site.web.get("/api/authors", query_string={"name": typed}).json["authors"]) == count
        )
    ticked = site.search(author="Zoë Ruo-Lan")["facets"]["author"]
    assert {"value": "Zoë Ruo-Lan", "count": 1, "selected": True} in ticked
    assert site.facet("author", "study", author="Zoë Ruo-Lan")["Zoë Ruo-Lan"] == 0


def test_paging_through_ties_to_the_limit(site):
    site.add(*numbered(10_050))
    pages = [site.search("study", size=100, page=page) for page in range(1, 101)]
    assert {page["total"] for page in pages} == {10_050}
    assert len({hit["id"] for page in pages for hit in page["hits"]}) == 10_000
    assert len(site.search(size=30, page=334)["hits"]) == 10
    beyond = site.web.get("/api/search?size=100&page=101")
    assert (beyond.status_code, beyond.json["error"]["code"]) == (400, "page_limit")
    assert "Paging stops after 10,000" in site.web.get("/?page=500").text
