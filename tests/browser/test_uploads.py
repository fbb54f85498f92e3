import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
from playwright.sync_api import expect

from tests.analysis.test_correlation import BOOKS, FILMS
from tests.browser.driving import serving
from tests.data.test_layouts import MOVIELENS

LOG = pd.concat([BOOKS.head(900), FILMS.head(900)])
# The public sets at a local address, which holds MovieLens only.
MIRRORED = """
import os
from dataclasses import replace
from crossrec_core.data.public import PUBLIC

for name, one in PUBLIC.items():
    PUBLIC[name] = replace(one, url=f"{os.environ['MIRROR']}/{name}.zip")
study = None
"""


def csv(table):
    return table.to_csv(index=False).encode()


def test_an_upload_survives_a_bad_file_and_a_reload_and_is_kept_private(visit):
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


def test_a_public_set_opens_on_a_click_and_a_failed_download_leaves_it_open(visit, tmp_path):
    with zipfile.ZipFile(tmp_path / "MovieLens.zip", "w") as archive:
        for name, content in MOVIELENS.items():
            archive.writestr(f"ml/{name}", content)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        places = {"MIRROR": f"http://127.0.0.1:{mirror.server_port}", "XDG_CACHE_HOME": str(tmp_path)}
        with serving(MIRRORED, no_proxy="127.0.0.1", **places) as address:
            viewer = visit(address).open("data")
            for name, outcome in (("MovieLens", "2 events by 2 users"), ("Last.fm", "could not be downloaded")):
                viewer.unfold("Open your own data")
                viewer.main.get_by_role("tab", name="Public sets").click()
                viewer.press(f"Download {name}")
                viewer.sees(outcome)
            viewer.sees("2 events by 2 users")
            viewer.settle().context.close()
        mirror.shutdown()
