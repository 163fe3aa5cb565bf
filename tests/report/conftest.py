import json
import shutil
from types import SimpleNamespace

import pytest

import mwe_components as mwe

AWKWARD = [
    "<script>window.hurt=1</script> tag",
    "=SUM(A1) cell",
    "$x^2$ and $\\oops{$",
    "../up and/or down",
    "árvíztűrő tükörfúrógép",
    "κόκκινη ταινία",
]
CONTEXT = "See <img src=x onerror=alert(1)> \x07\x1b[31m &amp; _x0041_ <!--<script> so"


@pytest.fixture(scope="session")
def reported(tmp_path_factory, red_tape):
    """A whole run on a corpus with a new usage and with awkward text. Tests must not change it."""
    home = tmp_path_factory.mktemp("reported")
    awkward = [
        {"id": f"=id/{n}-{year}", "date": year, "text": f"{CONTEXT} {each} it was."}
        for n, each in enumerate(AWKWARD)
        for year in range(1940, 2000, 10)
    ]
    rows = [*red_tape, *awkward, {"id": "lost", "text": "More red tape."}]
    corpus, folder = home / "corpus.jsonl", home / "out"
    corpus.write_text("".join(json.dumps(row) + "\n" for row in rows))
    discovery, trace = mwe.run(corpus, folder, targets=["red tape", *AWKWARD, "no such"], jobs=1)
    return SimpleNamespace(
        folder=folder, discovery=discovery, trace=trace, awkward=AWKWARD, context=CONTEXT
    )


@pytest.fixture
def folder(reported, tmp_path):
    """A copy of that run's folder."""
    return shutil.copytree(reported.folder, tmp_path / "out")


@pytest.fixture
def page_data():
    """Read the data that a folder's page draws."""

    def read(folder):
        text = (folder / "report.html").read_text("utf-8")
        return json.loads(text.partition('type="application/json">')[2].partition("</script>")[0])

    return read


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser, reported):
    """The report. Any message on the console, error or request fails the test."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(10_000)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda r: r.url.endswith("/report.html") or faults.append(r.url))
    page.goto((reported.folder / "report.html").as_uri())
    yield page
    page.close()
    assert faults == []
