import re

import pandas as pd
from playwright.sync_api import expect

from pages._shared.navigation import PAGES
from tests.analysis.test_correlation import BOOKS, FILMS

LOG = pd.concat([BOOKS.head(900), FILMS.head(900)])
MARKUP = "![x](http://127.0.0.1:1/x.png) <a href='/x'>**b**</a> :smile: $x$ www.x.test"


def csv(table):
    return table.to_csv(index=False).encode()


def test_an_upload_is_mapped_kept_private_saved_and_reopened(visit):
    owner = visit().open("data")
    owner.upload({"shop.csv": csv(LOG.rename(columns={"user": "Customer ID", "item": "SKU"}).assign(member="m"))})
    owner.sees("Say which column holds the user")
    expect(owner.main.get_by_role("button", name="Open the log")).to_be_disabled()
    owner.choose("User column", "Customer ID")
    owner.settle().press("Open the log")
    owner.sees("1,800 events by 150 users")

    owner.upload({"bad.csv": b"user,item,rating\na,1,5\nb,2,five\n"})
    owner.press("Open the log")
    owner.sees("line 3")
    owner.page.reload()
    owner.sees("1,800 events by 150 users")

    other = visit().open("data", **owner.state)
    other.sees("not open in this browser")
    assert "shop" not in other.settle().page.locator("body").inner_text()
    other.upload({"study.crossrec": owner.download("Save the study")})
    other.press("Open the study")
    other.sees("1,800 events by 150 users")


def test_markup_in_names_stays_text(visit):
    log = LOG.assign(domain=LOG.domain.str[0] + MARKUP, title=MARKUP + LOG["item"], user=MARKUP + LOG.user)
    viewer = visit().open("data")
    viewer.upload({"**shop** <i>.csv": csv(log)})
    viewer.press("Open the log")
    viewer.sees("1,800 events")
    for title, _ in PAGES.values():
        shown = viewer.go(title).settle().main
        expect(shown.locator("img, .katex, a[href*='x.test'], a[href$='/x'], .js-plotly-plot a")).to_have_count(0)
        expect(shown.get_by_test_id("stMarkdownContainer").locator("strong", has_text=re.compile("^b$"))).to_have_count(
            0
        )
    viewer.go("Correlations").settle()
    assert MARKUP in viewer.main.get_by_role("heading", level=4).inner_text().replace("\u2060", "")
