"""From an analyst's files to a report. The `visit` fixture fails a test on any console error or outside request."""

import pandas as pd
from playwright.sync_api import expect

from crossrec_core import Study
from tests.browser.driving import plain
from tests.study import planted

SEED, NEWCOMER = 3, planted.user(planted.USERS - 1)


def write_files(folder):
    """A log whose user column cannot be guessed, and whose domains and titles are in the catalogue only."""
    events = planted.events()
    tables = {
        "sales": events.drop(columns="domain").rename(columns={"user": "Holder", "item": "SKU"}),
        "products": planted.catalogue(events).rename(columns={"item": "SKU", "domain": "Aisle"}),
        "friends": planted.friends().head(90),  # with all of them, Books would have nothing to add
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return [folder / f"{name}.csv" for name in tables]


def listed(viewer):
    """The rows of the list on the Recommendations page."""
    table = viewer.settle().main.get_by_role("table").filter(has_text="Why")
    return [[plain(cell) for cell in row.locator("td").all_inner_texts()] for row in table.locator("tbody tr").all()]


def test_an_analyst_gets_from_their_files_to_a_report_with_the_figures_of_python(visit, tmp_path):
    sales, products, friends = write_files(tmp_path)
    columns = {"user": "Holder", "domain": "Aisle"}
    study = Study.load(sales, items=products, user_graphs=[friends], columns=columns, seed=SEED)

    viewer = visit().open("data")
    viewer.upload({sales.name: sales.read_bytes()})
    viewer.sees("Say which column holds the user")
    expect(viewer.main.get_by_role("button", name="Open the log")).to_be_disabled()
    viewer.unfold("Catalogue, graphs and tags")
    viewer.attach("Catalogue", {products.name: products.read_bytes()})
    viewer.attach("Links between users", {friends.name: friends.read_bytes()})
    viewer.choose("User column", "Holder")
    viewer.choose("Domain column", "Aisle")
    viewer.settle().press("Open the log")
    viewer.sees("by 360 users in 3 domains")
    viewer.unfold("Settings")
    viewer.enter("Seed", SEED)
    viewer.choose("Target", "Films")

    viewer.settle().go("Domain selection").press("on all pages")
    viewer.sees("The sidebar now has")
    sources = list(study.selection("Films").combination.added)
    assert viewer.state["source"] == sources == ["Books"]

    viewer.settle().go("Kernel weights").settle()
    viewer.main.get_by_role("radio", name="With and without").click()
    weights = viewer.table()
    pd.testing.assert_series_equal(weights.weight, study.kernels("Films").weight, check_dtype=False, atol=1e-5)
    assert "friends" in set(weights.graph)

    viewer.go("Recommendations").settle().main.get_by_placeholder("Search by id").fill(NEWCOMER)
    viewer.press(f"{NEWCOMER} ·")
    viewer.sees(f"User {NEWCOMER} is new to Films")
    expected = study.recommend("Films", sources, users=NEWCOMER)
    assert len(expected) == 10
    assert listed(viewer) == [[f"{row.rank}. {row.title}", row.because] for row in expected.itertuples()]

    viewer.go("Audience").enter("People on the list", 30)
    viewer.sees("the best 30 are listed")
    campaign, exact = study.audience("Films", sources, size=30), ["user", "group", "title_1"]
    pd.testing.assert_frame_equal(viewer.table()[exact], campaign[exact], check_dtype=False)

    saved = viewer.go("Data").download("Save the study")
    colleague = visit().open("data")
    colleague.upload({"sales.crossrec": saved})
    colleague.press("Open the study")
    colleague.sees("by 360 users in 3 domains")
    colleague.open("recommendations", target="Films", source=sources, user=NEWCOMER)
    assert [item for item, _ in listed(colleague)] == [f"{row.rank}. {row.title}" for row in expected.itertuples()]

    advice = plain(colleague.go("Findings").settle().main.get_by_role("heading", level=4).inner_text())
    assert advice.startswith(("Add Books", "Try Books"))
    report = colleague.report(tmp_path)
    expect(report.locator(".advice")).to_contain_text(advice)
    expect(report.locator("pre")).to_contain_text(f"--seed {SEED}")
    content = report.inner_html("body").partition("<noscript>")[0]
    assert not [user for user in study.log.users if user in content]
