"""The import pages and the overview, behind gunicorn with its worker, in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.data import ROOT
from tests.support.samples import FULL, LAUNDRY, UNTITLED

LISTING = (ROOT / "examples" / "listing.txt").read_text()


def preview(page):
    page.locator("[name=text]").fill(LISTING)
    page.locator("[name=venue]").fill("ICML")
    page.locator("[name=year]").fill("2026")
    page.locator("#import button").click()
    expect(page.locator(".tally")).to_be_visible()


@pytest.mark.parametrize("script", [True, False])
def test_paste_preview_confirm_chart_and_export(site, visit, script):
    with site.serving() as address:
        page = visit(f"{address}/import", java_script_enabled=script)
        preview(page)
        expect(page.locator(".tally .figure")).to_have_text(["8", "0", "0", "0"])
        page.get_by_role("button", name="Import these papers").click()
        page.get_by_role("link", name="Show the papers").click()
        expect(page.locator("#total")).to_have_text("8 papers")
        page.get_by_role("link", name="Overview").click()
        page.locator("#chart-area").get_by_role("link", name="Theory").click()
        expect(page.locator("#total")).to_have_text("1 paper")
        page.locator("#export summary").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="BibTeX").click()
        assert download.value.suggested_filename == "papers.bib"
        assert download.value.path().read_text().count("booktitle = {ICML}") == 1


@pytest.mark.parametrize(
    ("locale", "scheme", "width"), [("en-GB", "light", 1280), ("zh-CN", "dark", 360)]
)
def test_the_pages_are_accessible_and_fit(site, visit, locale, scheme, width):
    site.add(UNTITLED, FULL | {"area": "Theory"}, LAUNDRY, {"title": LAUNDRY["title"]})
    site.cli("glossary", "add", "奖励漂移", "reward drift")
    merged = site.search("drift")["hits"][0]["id"]
    faults = []

    def check():
        found = Axe().run(page).response["violations"]
        faults.extend((page.url, v["id"], v["nodes"][0]["html"]) for v in found)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url

    with site.serving("--no-worker") as address:
        viewport = {"width": width, "height": 800}
        page = visit(f"{address}/import", locale=locale, color_scheme=scheme, viewport=viewport)
        check()
        preview(page)
        check()
        page.locator("#job button").first.click()
        expect(page.locator("progress")).to_be_visible()
        check()
        for path in (
            "import/history",
            "import/pairs",
            "glossary",
            "overview",
            f"papers/{merged}/records",
        ):
            page.goto(f"{address}/{path}")
            check()
    assert faults == []
