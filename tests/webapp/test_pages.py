import pytest

from papersearch.search.parameters import Search
from tests.support.samples import FULL, UNTITLED


@pytest.mark.parametrize(
    "query",
    ["page=0", "page=x", "size=101", "size=-1", "year=soon", "sort=best", "page=" + "9" * 5000],
)
def test_a_bad_parameter_is_named(site, query):
    response = site.web.get(f"/api/search?{query}")
    assert (response.status_code, response.json["error"]["code"]) == (400, "bad_parameter")
    assert response.json["error"]["message"].startswith(query.partition("=")[0])
    assert site.web.get(f"/?{query}").status_code == 400


def test_unknown_addresses(site):
    for path in ("/api/papers/nothing", "/api/papers/%00", "/api/nothing"):
        response = site.web.get(path)
        assert (response.status_code, response.json["error"]["code"]) == (404, "not_found")
    assert "Nothing is here" in site.web.get("/papers/nothing").text


def test_the_site_says_so_while_the_engine_is_down_and_recovers(site):
    site.add(FULL)
    site.relay.fault = lambda *_: site.relay.HANG_UP
    page, api, health = map(site.web.get, ("/", "/api/search", "/healthz"))
    assert {page.status_code, api.status_code, health.status_code} == {503}
    assert "Search is unavailable" in page.text
    assert api.json["error"]["code"] == "engine_unavailable"
    site.relay.fault = None
    assert site.web.get("/healthz").status_code == 200


def test_empty_states(site):
    site.cli("reindex")
    assert "No papers yet" in site.web.get("/").text
    site.add(FULL)
    assert "Search without the filters" in site.web.get("/?q=drift&area=None").text
    assert "past the end" in site.web.get("/?page=2").text


def test_gaps_are_shown(site):
    site.add(UNTITLED)
    paper = site.search()["hits"][0]
    for path in ("/", f"/papers/{paper['id']}"):
        assert "Stand-in heading" in site.web.get(path).text
        assert "list cut" in site.web.get(path).text


def test_the_api_keeps_the_source_text(site):
    source = r"We \emph{halve} $O(\sqrt{T})$ by 7\%."
    site.add(FULL | {"abstract": source, "title": "<i>Slow</i> Drift"})
    (hit,) = site.search("halve")["hits"]
    assert (hit["abstract"], hit["title"], hit["heading"]) == (
        source,
        "<i>Slow</i> Drift",
        "Slow Drift",
    )
    assert site.web.get(f"/api/papers/{hit['id']}").json.items() <= hit.items()
    assert "<i><mark>halve</mark></i> <math>" in site.web.get("/?q=halve").text


def test_text_from_papers_and_people_stays_text(site):
    attack = '"><img src=x onerror=alert(1)>'
    fields = ("title", "abstract", "area", "subarea", "venue", "decision")
    site.add(
        dict.fromkeys(fields, attack)
        | {"authors": [attack], "keywords": [attack], "url": "javascript:alert(1)"}
    )
    paper_id = site.search()["hits"][0]["id"]
    pages = [
        site.web.get("/", query_string={name: attack}) for name in ("q", "area", "author", "name")
    ]
    for page in [*pages, site.web.get(f"/papers/{paper_id}")]:
        assert page.status_code == 200
        assert "<img src=x" not in page.text
        assert 'href="javascript' not in page.text


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-Hans"),
        ("zh-TW", "zh-Hans"),
        ("de,en;q=0.5,zh;q=0.4", "en"),
        ("", "en"),
    ],
)
def test_the_browser_chooses_the_language(site, accepted, language):
    page = site.web.get("/nothing", headers={"Accept-Language": accepted})
    assert f'<html lang="{language}">' in page.text


def test_a_link_holds_numbers_and_long_text_alike():
    search = Search(q="图 &" * 100, page=2, filters={"year": (2026,)}, scope={"list": 7})
    encoded = "%E5%9B%BE+%26" * 100
    assert search.query_string() == f"q={encoded}&page=2&year=2026&list=7"
