def test_an_id_or_a_link_finds_its_paper_first(site):
    site.add(
        {
            "title": "Cites it",
            "abstract": "As in 1706.03762, see https://lab.test/demo for more.",
            "url": "https://www.lab.test/papers/1/",
        },
        {"title": "A preprint", "arxiv_id": "1706.03762", "doi": "10.1000/AB(c)"},
        {"title": "Reviewed", "url": "https://openreview.net/forum?id=aB1"},
    )
    for query, titles in {
        "1706.03762": ["A preprint", "Cites it"],
        "arXiv:1706.03762v2": ["A preprint"],
        " https://arxiv.org/pdf/1706.03762.pdf": ["A preprint"],
        "https://doi.org/10.1000/ab(C)": ["A preprint"],
        "http://lab.test/papers/1#top": ["Cites it"],
        "https://lab.test/demo": ["Cites it"],
        "https://openreview.net/pdf?id=aB1": ["Reviewed"],
        "10.1000/other": [],
    }.items():
        assert site.titles(query) == titles, query


def test_newest_goes_by_the_date(site):
    dates = ["2026", "2026-03-02", "2025-12-31", "2026-11", "2026-03-14"]
    site.add(*({"title": date, "date": date} for date in dates), {"title": "undated"})
    assert site.titles(sort="newest") == [
        "2026-11",
        "2026-03-14",
        "2026-03-02",
        "2026",
        "2025-12-31",
        "undated",
    ]
    assert site.titles(sort="oldest") == [
        "2025-12-31",
        "2026-03-02",
        "2026-03-14",
        "2026-11",
        "2026",
        "undated",
    ]
