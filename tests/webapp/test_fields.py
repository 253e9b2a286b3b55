from tests.support.samples import FULL


def test_fields_cut_a_search_down(site):
    site.add(FULL | {"year": 2026})
    whole, short = site.search("drift"), site.search("drift", fields="title, year")
    assert short["hits"] == [{"id": whole["hits"][0]["id"], "title": FULL["title"], "year": 2026}]
    assert (short["total"], short["facets"]) == (1, {})
    assert site.search("drift", fields=["tier", "facets"])["facets"] == whole["facets"]
    assert site.search("drift", fields="") == whole
    refused = site.web.get("/api/search?fields=titel")
    assert refused.status_code == 400 and "title" in refused.json["error"]["message"]
