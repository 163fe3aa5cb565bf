"""Reading lines on the page, correcting them, and taking the result away."""

import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest

import mwe_components as mwe

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def lines(page):
    """The concordance of "red tape"."""
    page.click("#finding-1")
    expect(page.locator("#line-count")).to_have_text("1–30 of 180 lines")
    return page.locator("#concordance li")


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def followed(page, button, folder):
    """Download the reader's work, and run the command that the page shows for it."""
    page.click("#work-link")
    saved(page, button, folder)
    command = shlex.split(page.locator("#work pre").text_content().splitlines()[0])
    subprocess.run([sys.executable, "-m", "mwe_components", *command[1:]], cwd=folder, check=True)
    return mwe.Trace.load(folder / command[-1])


def test_lines_are_filtered_and_sorted(page, lines, red_tape):
    new = [row for row in red_tape if row["new"]]
    page.select_option("#line-usage", "2")
    expect(page.locator("#line-count")).to_contain_text(f"of {len(new)} lines")
    page.select_option("#line-sort", "latest")
    expect(lines.first).to_contain_text(str(new[-1]["date"]))
    page.select_option("#line-sort", "before")
    page.select_option("#line-usage", "")
    expect(lines.first).to_contain_text("cut red tape")
    page.select_option("#line-field0", "False")
    page.reload()
    expect(page.locator("#line-count")).to_contain_text(f"of {180 - len(new)} lines")
    page.select_option("#line-sort", "")
    page.locator("#summary .period").first.click(position={"x": 3, "y": 3})
    expect(lines.locator(".source b")).to_have_text(["1940"] * 3 + ["1941"] * 3)


def test_a_citation_has_the_date_the_fields_and_the_document(page, lines, red_tape):
    page.evaluate("void (navigator.clipboard.writeText = async (text) => (window.copied = text))")
    lines.first.get_by_role("button", name="Copy citation").click()
    cited = page.evaluate("copied")
    assert cited.startswith(f"“{red_tape[0]['text'].partition('.')[0]}.")
    assert cited.endswith("” (1940; new: False; 1940-0)")


def test_figures_need_no_file_beside_the_page(page, lines, tmp_path):
    assert ElementTree.parse(saved(page, "Save as SVG", tmp_path)).getroot().tag.endswith("svg")
    assert saved(page, "Save as PNG", tmp_path).read_bytes().startswith(b"\x89PNG")


def test_picks_can_be_traced(page, reported, tmp_path):
    picked = ["red tape", *reported.awkward[1:3]]
    for expression in picked:
        page.locator("#findings").get_by_label(f"Pick {expression}").check()
    page.reload()
    traced = followed(page, "Download picks.csv", tmp_path)
    assert sorted(traced.verdicts["expression"]) == sorted(picked)


def test_corrections_are_kept_and_refitted(page, lines, tmp_path):
    page.fill("#name-1", "=bureaucracy")
    page.keyboard.press("Enter")
    expect(page.locator(".usage h2").nth(1)).to_contain_text("=bureaucracy")
    lines.nth(0).locator("select").select_option("not the expression")
    lines.nth(1).locator("select").select_option("2")
    page.reload()
    expect(page.locator("#concordance .edited")).to_have_count(2)
    traced = followed(page, "Download corrections.csv", tmp_path)
    usages = traced.concordance("red tape").set_index("id")["usage"]
    assert len(usages) == 179 and "1940-0" not in usages and usages["1940-1"] == "=bureaucracy"
    verdict = traced.verdicts.iloc[0]
    assert (verdict["verdict"], verdict["usage"]) == ("emerged", "=bureaucracy")
    assert len(traced.verdicts) == 7


def test_merged_usages_are_refitted_as_one(page, lines, tmp_path):
    page.get_by_label("Merge usage 2 into").select_option("1")
    traced = followed(page, "Download corrections.csv", tmp_path)
    assert traced.usages.query("expression == 'red tape'")["count"].tolist() == [180]
    assert "emerged" not in set(traced.verdicts["verdict"])


def test_groups_are_shown_as_text(page, red_tape, jsonl, tmp_path):
    names = {True: "=<b>law</b>", False: "<img src=x>"}
    rows = [{"text": row["text"], "<i>genre": names[row["new"]]} for row in red_tape]
    mwe.run(jsonl(rows), out := tmp_path / "out", targets="red tape", by="<i>genre", jobs=1)
    page.goto((out / "report.html").as_uri())
    page.select_option("#keyword-group", names[True])
    expect(page.locator("#keyword-table")).to_contain_text("Ministers must")
    expect(page.locator("#keyword-table")).not_to_contain_text("She tied")
    page.click("#finding-1")
    page.locator("#groups").get_by_role("button", name=names[True]).click()
    count = sum(row["new"] for row in red_tape)
    expect(page.locator("#line-count")).to_contain_text(f"of {count} lines")
    expect(page.locator("#concordance .fields").first).to_have_text(f"<i>genre: {names[True]}")
    sheets = pd.read_excel(out / "results.xlsx", ["groups", "keyness"], engine="openpyxl")
    assert all(set(sheet["group"]) == set(names.values()) for sheet in sheets.values())
