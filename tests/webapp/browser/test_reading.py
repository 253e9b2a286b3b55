"""The page as someone meets it who scans many papers at a sitting."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browsing import log_in, press
from tests.support.colleagues import Colleague
from tests.support.data import ROOT
from tests.support.team import add_member

LAPTOP = {"viewport": {"width": 1440, "height": 900}}
IN_VIEW = "all => all.filter(one => one.getBoundingClientRect().bottom <= innerHeight).length"


@pytest.fixture(scope="module")
def lab(install):
    with install() as site:
        assert site.index(ROOT / "examples" / "papers.jsonl")["added"] == 36
        site.tavi = Colleague(site, add_member(site, "tavi", admin=True))
        with site.serving() as site.address:
            yield site


def test_eight_papers_fit_a_laptop_with_their_buttons(lab, visit):
    page = log_in(visit(lab.address, **LAPTOP), "tavi")
    listed = lab.tavi.make_list("Shelf")
    for query in ("", f"?q=强化学习&status=unread&list={listed}"):
        page.goto(lab.address + query)
        assert page.locator(".result:has([data-verdict=keep])").evaluate_all(IN_VIEW) >= 8
    page.goto(lab.address)
    page.locator(".paging").scroll_into_view_if_needed()
    expect(page.locator("[data-key='area:Theory']")).to_be_in_viewport()
    page.locator(".result h2 a").first.click()
    for action in (".acts .pdf", ".acts .cite", "[data-verdict=keep]"):
        expect(page.locator(action)).to_be_in_viewport()


@pytest.mark.parametrize("script", [True, False])
def test_an_abstract_opens_in_place_and_the_view_is_remembered(lab, visit, script):
    page = log_in(visit(lab.address, java_script_enabled=script, **LAPTOP), "tavi")
    shown = page.locator(".in-full:visible")
    expect(shown).to_have_count(0)
    page.locator(".snippet").first.click()
    expect(shown).to_contain_text(["(Invented sample.)"])
    page.locator(".gist summary").first.click()
    expect(shown).to_have_count(0)
    page.get_by_role("link", name="Full", exact=True).click()
    expect(shown).to_have_count(20)
    page.goto(f"{lab.address}?q=bandit")
    expect(shown).to_have_count(1)


def test_a_formula_shows_that_it_scrolls_only_if_it_does(lab, visit):
    long = " + ".join(f"x_{n}" for n in range(40))
    lab.add({"title": "Sums", "abstract": f"We bound $n$ by ${long}$."})
    page = log_in(visit(f"{lab.address}/papers/{lab.tavi.ids(q='title:sums')[0]}"), "tavi")
    expect(page.locator(".abstract math").last).to_have_css("box-shadow", re.compile("inset"))
    expect(page.locator(".abstract math").first).to_have_css("box-shadow", "none")


def test_reading_citing_tagging_and_giving(lab, visit):
    lab.tavi.make_list()
    page = log_in(visit(lab.address, **LAPTOP), "tavi")
    first = page.locator(".result").first
    press(page, "j e")
    expect(first.locator(".in-full")).to_be_visible()
    press(page, "Space c")
    expect(page.locator("#announcer")).to_have_text("BibTeX copied")
    expect(first.locator(".in-full")).to_be_hidden()
    press(page, "n ControlOrMeta+v")
    assert "2026quietstep," in first.locator("textarea").input_value().splitlines()[0]
    press(page, "Escape t")
    page.keyboard.type('"Short", 必读\n')
    expect(first.locator(".is-tag")).to_have_text(['"Short"', "必读"])
    press(page, "j t")
    page.locator(".tagging[open]").get_by_role("button", name="必读").click()
    expect(page.locator(".is-tag")).to_have_count(3)
    first.get_by_role("link", name="必读").click()
    expect(page.locator("#total")).to_have_text("2 papers")

    def check():
        faults = Axe().run(page).response["violations"]
        assert [(f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")] == []  # fmt: skip

    first.locator("h2 a").click()
    page.get_by_text("Give to…").click()
    page.get_by_label("By when").fill("2020-01-02")
    check()
    page.get_by_role("button", name="Give", exact=True).click()
    expect(page.locator(".held .late")).to_have_text("2020-01-02")
    for path in ("lists/1", "lists", "?view=full"):
        page.goto(f"{lab.address}/{path}")
        check()
    page.get_by_role("button", name="Done").click()
    expect(page.locator("#given")).to_have_count(0)
