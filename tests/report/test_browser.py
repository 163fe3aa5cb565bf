"""The page, as a reader drives it."""

import shutil

import pandas as pd
import pytest

import mwe_components as mwe

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.browser, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def page(browser, reported):
    """The report. Any message on the console, error or request fails the test."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda r: r.url.endswith("/report.html") or faults.append(r.url))
    page.goto((reported.folder / "report.html").as_uri())
    yield page
    page.close()
    assert faults == []


def column(page, name):
    place = page.locator("#candidate-table th").all_text_contents().index(name) + 1
    return page.locator(f"#candidate-table td:nth-child({place})").all_text_contents()


def test_candidates_are_sorted_searched_and_paged(page, reported):
    candidates = reported.discovery.candidates
    assert column(page, "expression") == candidates["form"][:25].tolist()
    page.click("#next-candidates")
    assert column(page, "rank")[0] == "26"
    for ascending in (False, True):
        page.get_by_role("button", name="count").click()
        counts = candidates["count"].sort_values(ascending=ascending)[:25]
        assert column(page, "count") == counts.astype(str).tolist()
    page.fill("#candidate-search", "ARVIZTURO tukor")
    assert "árvíztűrő tükörfúrógép" in column(page, "expression")
    assert all("árvíztűrő" in each for each in column(page, "expression"))
    page.fill("#candidate-search", "red tape")
    page.get_by_role("button", name="▸ red tape", exact=True).click()
    expect(page.locator(".examples mark")).to_have_text(["red tape"] * 3)
    page.fill("#candidate-search", "zzz")
    expect(page.locator("#candidate-count")).to_contain_text("No candidate")


def test_candidates_alone_are_filtered_by_pattern(page, reported, tmp_path):
    found = reported.discovery
    pair = found.candidates[:1].assign(expression="cut tape", form="cut tape", pattern="verb-obj")
    mwe.Discovery(pd.concat([found.candidates, pair]), found.examples, found.record).save(tmp_path)
    page.goto((mwe.write_report(tmp_path).folder / "report.html").as_uri())
    expect(page.locator("#findings")).to_have_count(0)
    page.select_option("#pattern", "verb-obj")
    assert column(page, "expression") == ["cut tape"]


def test_trends_are_searched_and_filtered_by_kind(page, reported):
    trends, shown = reported.discovery.trends, page.locator("#trend-table td.expression")
    expect(shown).to_have_text(trends["form"].tolist())
    page.select_option("#trend", "new")
    expect(shown).to_have_text(trends["form"][trends["trend"] == "new"].tolist())
    page.fill("#trend-search", "zzz")
    expect(page.locator("#trend-count")).to_contain_text("No trend")


def test_a_finding_leads_to_its_evidence_by_keyboard(page, reported):
    onset = reported.trace.verdicts["onset"][0]
    expect(page.locator(".finding").first).to_contain_text(f"A new usage appears in {onset}")
    page.focus("#finding-search")
    page.keyboard.type("red")
    expect(page.locator(".finding")).to_have_count(1)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#summary h1")).to_be_focused()
    expect(page.locator("#overview")).to_be_hidden()
    expect(page.locator("#summary .onset")).to_have_text(f"onset {onset}")
    expect(page.locator(".usage").nth(1).locator(".quote").first).to_contain_text("cut red tape")
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#finding-1")).to_be_focused()
    page.go_back()
    page.reload()
    expect(page.locator("#summary h1 bdi")).to_have_text("red tape")
    page.get_by_role("link", name="Corpus and settings").click()
    expect(page.locator("#about h2")).to_be_in_viewport()
    expect(page.locator("#about")).to_contain_text("left out 1 document with no date")
    expect(page.locator("#about")).to_contain_text("these targets: no such")


def test_awkward_text_stays_text_and_fits_a_phone(page, reported):
    page.set_viewport_size({"width": 360, "height": 700})
    fits = "document.documentElement.scrollWidth <= innerWidth"
    assert page.evaluate(fits)
    page.select_option("#verdict", "insufficient")
    expect(page.locator(".finding")).to_have_count(len(reported.awkward))
    page.click("#finding-2")
    for number, expression in enumerate(reported.trace.verdicts["expression"][1:]):
        if number:
            page.get_by_role("link", name="Next").click()
        expect(page.locator("#summary h1 bdi")).to_have_text(expression)
        line = reported.trace.concordance(expression).iloc[0]
        quote = page.locator("#summary .quote").first.text_content()
        assert quote == line["left"] + line["match"] + line["right"] and "\x1b[31m" in quote
        assert page.evaluate(fits)
    assert page.evaluate("[window.hurt, document.images.length]") == [None, 0]
