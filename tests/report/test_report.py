from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

import mwe_components as mwe
from mwe_components.report import page, tables
from mwe_components.report.agreement import agreement_figure
from mwe_components.report.style import save_figure
from mwe_components.report.text import to_json


def test_every_target_gets_sound_figures_inside_the_folder(reported):
    figures = reported.folder / "figures"
    stems = {path.stem for path in figures.glob("*.png")}
    assert len(stems) == 7 and {"red-tape", "up-and-or-down", "κόκκινη-ταινία"} < stems
    assert all(ElementTree.parse(figures / f"{s}.svg").getroot().tag.endswith("svg") for s in stems)
    assert {path.name for path in reported.folder.parent.iterdir()} == {"corpus.jsonl", "out"}
    assert "boxes stand for" not in (reported.folder / "report.html").read_text("utf-8")


def test_the_workbook_holds_every_table(reported):
    sheets = pd.read_excel(reported.folder / "results.xlsx", None, engine="openpyxl")
    whole = reported.trace.tables | reported.discovery.tables
    assert {n: s.shape for n, s in sheets.items()} == {n: t.shape for n, t in whole.items()}
    assert set(reported.awkward) < set(sheets["verdicts"]["expression"])
    assert sheets["timeline"]["share"].tolist() == whole["timeline"]["share"].tolist()


def test_saved_results_give_the_same_page(reported, folder, page_data):
    mwe.write_report(folder, jobs=1, figures=1)
    assert page_data(folder) == page_data(reported.folder)


def test_renamed_usages_are_shown(folder, page_data):
    usages = pd.read_csv(folder / "usages.csv", dtype=str)
    usages.loc[:1, "usage"] = ["stationery", "_bureaucracy"]
    usages.to_csv(folder / "usages.csv", index=False)
    mwe.write_report(folder, figures=1)
    summary = page_data(folder)["summaries"][0]
    assert summary["headline"].startswith("A new usage, “_bureaucracy”, appears")
    assert "Ministers" in summary["usages"][1]["typical"][0][6]
    assert "“_bureaucracy” (emerged): " in (folder / "figures/red-tape.svg").read_text("utf-8")
    sheet = pd.read_excel(folder / "results.xlsx", "occurrences", engine="openpyxl")
    assert "stationery" in set(sheet["usage"])


def test_new_results_remove_a_stale_report(reported, tmp_path):
    reported.trace.save(tmp_path)
    for result in (reported.discovery, reported.trace):
        mwe.write_report(tmp_path, figures=0)
        assert (tmp_path / "report.html").exists()
        result.save(tmp_path)
        assert not [*tmp_path.glob("report.*"), *tmp_path.glob("*.xlsx")]


def test_what_is_shortened_is_said(folder, page_data, monkeypatch):
    monkeypatch.setattr(tables, "MOST_CANDIDATES", 5)
    whole = page_data(mwe.write_report(folder, figures=0).folder)
    room = len(to_json(whole | {"summaries": []})) + len(to_json(whole["summaries"][:2]))
    monkeypatch.setattr(page, "MOST_BYTES", room)
    notes = mwe.write_report(folder, figures=0).notes
    data, text = page_data(folder), (folder / "report.html").read_text("utf-8")
    shown = len(data["summaries"])
    assert len(data["tables"]["candidate"]["rows"]) == 5 and 0 < shown < 7
    assert len(to_json(data)) <= room
    for said in ("lists 5 of", f"first {shown} of 7 traced", "of the 216 lines", "--figures 7"):
        assert said in " ".join(notes) and said in text


def test_a_doubtful_first_line_is_shown_beside_the_first_sure_one(reported, tmp_path, page_data):
    lines = reported.trace.occurrences.copy()
    lines.loc[lines["id"] == "1941-0", ["usage", "probability"]] = ["2", 0.6]
    replace(reported.trace, occurrences=lines).save(tmp_path)
    usage = page_data(mwe.write_report(tmp_path, figures=0).folder)["summaries"][0]["usages"][1]
    dates = {
        name: line[1] for title, line in usage["landmarks"] for name in title.lower().split(", ")
    }
    onset = reported.trace.verdicts["onset"][0]
    assert [dates[name] for name in ("first", "first sure", "onset")] == ["1941", onset, onset]


def test_no_candidates_are_no_fault(jsonl, tmp_path, page_data):
    mwe.discover(jsonl(["red tape"])).save(tmp_path / "out")
    data = page_data(mwe.write_report(tmp_path / "out").folder)
    assert data["tables"]["candidate"]["rows"] == []


def test_faults_are_explained(folder, tmp_path):
    with pytest.raises(mwe.MweError, match="there are no results here"):
        mwe.write_report(tmp_path / "nowhere")
    timeline = pd.read_csv(folder / "timeline.csv")
    timeline.drop(columns="share").to_csv(folder / "timeline.csv", index=False)
    with pytest.raises(mwe.MweError, match=r"timeline\.csv was edited"):
        mwe.write_report(folder)
    (folder / "results.xlsx").write_text("my notes")
    with pytest.raises(mwe.MweError, match=r"results\.xlsx was edited"):
        mwe.write_report(folder)


def test_results_plot_and_display_themselves(reported):
    trace, discovery = reported.trace, reported.discovery
    figure = trace.plot("Red Tape")
    shares = trace.timeline.query("expression == 'red tape' and usage == '2'")["share"]
    assert figure.axes[0].lines[1].get_ydata().tolist() == shares.tolist()
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert "&lt;script&gt;" in trace._repr_html_() and "<script" not in trace._repr_html_()
    awkward = replace(discovery, candidates=discovery.candidates[:6].assign(form=reported.awkward))
    assert "&lt;script&gt;" in awkward._repr_html_()
    figure = awkward.plot()
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == reported.awkward


def test_results_give_concordances(reported, red_tape):
    lines = reported.trace.concordance("red tape", usage=2)
    assert lines["id"].tolist() == [row["id"] for row in red_tape if row["new"]]
    assert reported.discovery.concordance("red tape")["match"].tolist() == ["red tape"] * 3
    with pytest.raises(mwe.MweError, match="Did you mean 'red tape'"):
        reported.trace.concordance("red tap")


@pytest.mark.parametrize(("given", "used"), [(None, True), (False, False)])
def test_run_has_diagnostics_unless_told_not_to(jsonl, red_tape, tmp_path, given, used):
    results = mwe.run(jsonl(red_tape), tmp_path / "out", targets="red tape", diagnostics=given)
    assert [each.record["settings"]["diagnostics"] for each in results] == [used, used]


def test_control_characters_leave_the_agreement_figure_well_formed(tmp_path):
    names = {"expression": "red\x07tape", "label": "a\x01", "usage": [None, "b\x02"]}
    shares = pd.DataFrame(
        names | {"source": ["labelled", "inferred"], "period": "1990", "share": 1}
    )
    scores = pd.DataFrame({"expression": ["red\x07tape"], "labelled": 1, "ari": 1.0})
    save_figure(agreement_figure(shares, scores), tmp_path / "shares")
    assert ElementTree.parse(tmp_path / "shares.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("occurrences", lambda t: t.assign(date="1/1/" + t["date"]), "its column date"),
        ("occurrences", lambda t: t[:-1], "its rows"),
        (
            "occurrences",
            lambda t: t.assign(left=t["left"].str.replace("e", "?")),
            "its column left",
        ),
        ("timeline", lambda t: t.assign(period="Jan-" + t["period"]), "its column period"),
        ("examples", lambda t: t[::-1], "its rows"),
    ],
)
def test_a_table_that_a_spreadsheet_changed_is_refused(folder, name, edit, message):
    path = folder / f"{name}.csv"
    edit(pd.read_csv(path, dtype=str, keep_default_na=False)).to_csv(path, index=False)
    with pytest.raises(mwe.MweError, match=rf"{name}\.csv was edited.*{message}"):
        mwe.write_report(folder)


def test_a_table_that_was_only_saved_again_gives_the_same_page(folder, page_data):
    before = page_data(mwe.write_report(folder, figures=0).folder)
    for name in ("occurrences", "verdicts", "timeline", "examples", "trends"):
        table = pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False)
        table = table.assign(label="mine") if name == "occurrences" else table
        table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\r\n")
    assert page_data(mwe.write_report(folder, figures=0).folder) == before
