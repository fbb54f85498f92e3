"""HTML, Markdown and formulas in ids, titles and the names of domains, graphs and files stay text."""

import csv
import io
import re
import zipfile

from playwright.sync_api import expect

from pages._shared.navigation import PAGES
from tests.browser.driving import plain
from tests.study import planted

# Charts cut a long name, so what a chart would read as markup comes first.
MARKUP = "=<i>i</i><a href='/x'>**b**</a> ![x](/x.png) <img src=/x.png> :smile: $x$ www.x.test </script>"
NAME = "=<i>i**b** $x$ <img src=x>"
RENDERED = "img, .katex, a[href*='/www.x'], a[href$='/x'], .js-plotly-plot a, tspan[style*=italic], i:text-is('i')"


def files():
    events = planted.events().query("domain != 'Garden'")
    log = events.assign(**{role: MARKUP + events[role] for role in ("user", "item", "domain")})
    log = log.assign(title=log["item"] + " II")
    return log.to_csv(index=False).encode(), (MARKUP + planted.friends()).to_csv(index=False).encode()


def assert_all_text(place):
    assert not place.locator(RENDERED).evaluate_all("found => found.map(one => one.outerHTML.slice(0, 200))")
    expect(place.locator("strong", has_text=re.compile("^b$"))).to_have_count(0)
    assert "😄" not in place.inner_text()


def test_markup_stays_text_in_every_page_chart_export_and_the_report(visit, tmp_path):
    log, friends = files()
    viewer = visit().open("data")
    viewer.upload({f"{NAME}.csv": log})
    viewer.sees("User column")
    assert_all_text(viewer.settle().main)
    viewer.press("Open the log")
    viewer.sees("by 360 users in 2 domains")
    viewer.unfold("Add graphs and tags")
    viewer.attach("Links between users", {f"{NAME}.csv": friends})
    viewer.press("Add to the study")
    expect(viewer.main.get_by_role("heading", name="Graphs")).to_be_visible()
    viewer.choose("Target", f"{MARKUP}Films")

    for title, _ in PAGES.values():
        assert "<i>i" in plain(viewer.settle().go(title).settle().main.inner_text()), title
        assert_all_text(viewer.main)
    assert_all_text(viewer.sidebar.get_by_test_id("stSidebarUserContent"))

    viewer.go("Audience").sees("are listed")
    cells = [cell for row in csv.reader(io.StringIO(viewer.download("CSV").decode("utf-8-sig"))) for cell in row]
    assert any(cell.startswith(f"'{MARKUP}") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
    book = zipfile.ZipFile(io.BytesIO(viewer.download("Excel")))
    assert b"=&lt;i&gt;" in book.read("xl/sharedStrings.xml")
    assert not re.search(b"<f[ >]|<hyperlink", book.read("xl/worksheets/sheet1.xml"))

    report = viewer.go("Findings").report(tmp_path)
    expect(report.locator("h1")).to_have_text(f"Recommending in {MARKUP}Films")
    expect(report.locator("header")).to_contain_text(NAME)
    expect(report.locator("#kernel_weights figure")).to_contain_text("=<i>i**b** $x$")
    assert_all_text(report.locator("body"))
