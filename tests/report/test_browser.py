"""The page's lists, as a reader drives them."""

import pandas as pd
import pytest

import mwe_components as mwe

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect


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
    expect(page.locator(".reasons")).to_contain_text("What raised its score")
    page.fill("#candidate-search", "zzz")
    expect(page.locator("#candidate-count")).to_contain_text("No candidate")


def test_candidates_alone_are_filtered_by_pattern(page, reported, tmp_path):
    found = reported.discovery
    pair = found.candidates[:1].assign(expression="cut tape", form="cut tape", pattern="verb-obj")
    mwe.Discovery(pd.concat([found.candidates, pair]), found.examples, found.record).save(tmp_path)
    page.goto((mwe.write_report(tmp_path).folder / "report.html").as_uri())
    expect(page.locator("#findings")).to_have_count(0)
    page.select_option("#candidate-pattern", "verb-obj")
    assert column(page, "expression") == ["cut tape"]


def test_trends_are_searched_and_filtered_by_kind(page, reported):
    trends, shown = reported.discovery.trends, page.locator("#trend-table td.expression")
    expect(shown).to_have_text(trends["form"].tolist())
    page.select_option("#trend-trend", "new")
    expect(shown).to_have_text(trends["form"][trends["trend"] == "new"].tolist())
    page.fill("#trend-search", "zzz")
    expect(page.locator("#trend-count")).to_contain_text("No trend")


def test_a_finding_leads_to_its_evidence_by_keyboard(page, reported):
    onset, card = reported.trace.verdicts["onset"][0], page.locator(".finding").first
    expect(card).to_contain_text(f"A new usage appears in {onset}")
    expect(card.locator(".quote")).to_contain_text(["She tied", "Ministers must cut"])
    page.focus("#finding-search")
    page.keyboard.type("red")
    expect(page.locator(".finding")).to_have_count(1)
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#summary h1")).to_be_focused()
    expect(page.locator("#overview")).to_be_hidden()
    expect(page.locator("#summary .onset")).to_have_text(f"onset {onset}")
    expect(page.locator(".usage").nth(1).locator("li", has_text="onset")).to_contain_text(onset)
    for key in ("Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#finding-1")).to_be_focused()
    expect(page.locator("#finding-search")).to_have_value("red")
    page.go_back()
    page.reload()
    expect(page.locator("#summary h1 bdi")).to_have_text("red tape")
    assert "expression=red+tape" in page.url
    page.get_by_role("link", name="Corpus and settings").click()
    expect(page.locator("#about h2")).to_be_in_viewport()
    expect(page.locator("#about")).to_contain_text("left out 1 document with no date")
    expect(page.locator("#about")).to_contain_text("these targets: no such")


def test_a_reload_keeps_a_lists_order_and_page(page):
    page.get_by_role("button", name="count").click()
    page.click("#next-candidates")
    before = column(page, "rank")
    page.reload()
    assert column(page, "rank") == before
    expect(page.locator("#candidate-count")).to_contain_text("26–50")


def test_a_link_to_another_reports_expression_says_so(page):
    page.goto(f"{page.url}#expression=blue+tape")
    expect(page.locator("#unknown")).to_be_visible()


def test_a_search_finds_words_however_they_were_split(page, jsonl, tmp_path):
    mwe.discover(jsonl([f"We don't know {n}." for n in range(9)]), lang="en").save(tmp_path / "out")
    page.goto((mwe.write_report(tmp_path / "out").folder / "report.html").as_uri())
    for query in ("don't", "don’t", "do n't"):
        page.fill("#candidate-search", query)
        assert "don't" in column(page, "expression")


def test_print_has_every_finding_and_column(page, jsonl, tmp_path):
    targets = [f"red {letter}{other}x" for letter in "abcde" for other in "abcde"]
    rows = [{"text": f"A {each} is here.", "date": 1990 + n} for each in targets for n in range(5)]
    mwe.run(jsonl(rows), tmp_path / "out", targets=targets, method="lexical", lang="en", jobs=1)
    page.goto((tmp_path / "out/report.html").as_uri())
    expect(page.locator(".finding")).to_have_count(20)
    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".finding")).to_have_count(25)
    box = page.locator("#candidate-table").bounding_box()
    assert box["x"] + box["width"] <= 700


def test_the_page_follows_dark_mode(page):
    def lightness(name):
        colour = page.evaluate(f"getComputedStyle(document.body).{name}")
        return int(colour.partition("(")[2].partition(",")[0])

    assert lightness("color") < 100 < lightness("backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert lightness("color") > 100 > lightness("backgroundColor")


def test_awkward_text_stays_text_and_fits_a_phone(page, reported):
    page.set_viewport_size({"width": 360, "height": 700})
    fits = "document.documentElement.scrollWidth <= innerWidth"
    assert page.evaluate(fits)
    page.select_option("#finding-verdict", "insufficient")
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
