"""Starts a dashboard and drives it as a viewer does."""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

import pandas as pd
from playwright.sync_api import expect

PATIENCE_MS = 60_000  # only a failing test waits this long
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
LAUNCH = "from crossrec_core.cli.launch import launch\nlaunch(study, port=0, browser=False)"

expect.set_options(timeout=PATIENCE_MS)


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def plain(words):
    """Text from a page, without the invisible joiners that keep it from being read as markup."""
    return words.replace("\u2060", "").strip()


@contextmanager
def serving(setup="study = None", **environment):
    """The address of a dashboard in a process of its own. `setup` is Python that sets `study`."""
    command = [sys.executable, "-c", f"{setup}\n{LAUNCH}"]
    with (
        tempfile.TemporaryDirectory() as elsewhere,
        subprocess.Popen(
            command, cwd=elsewhere, env=os.environ | environment, stdout=subprocess.PIPE, text=True
        ) as server,
    ):
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, "the dashboard did not start"
            yield address[0]
        finally:
            server.kill()


class Viewer:
    """One browser profile. It notes every error in the console and stops every request that would leave the server."""

    def __init__(self, browser, address, **options):
        self.address, self.problems = address, []
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.route(re.compile(f"^(?!{re.escape(address)}/)https?:"), self._stop)
        self.page = self._tab()
        self.main, self.sidebar = self.page.get_by_test_id("stMain"), self.page.get_by_test_id("stSidebar")

    def open(self, path="", **state):
        self.page.goto(f"{self.address}/{path}?{urlencode(state, doseq=True)}")
        expect(self.sidebar.get_by_text("Domains to combine")).to_be_visible()
        return self

    def settle(self):
        """Wait until no script and no job runs, and fail on an exception in the page."""
        self.page.wait_for_function(
            """() => {
                const busy = document.querySelector(`[data-testid=stApp]:not([data-test-script-state=notRunning]),
                    [data-testid=stProgress], [data-testid=stSkeleton], [data-stale=true]`);
                window.calm = busy ? 0 : (window.calm || 0) + 1;
                return window.calm > 3 && !(window.calm = 0);
            }""",
            polling=60,
        )
        assert not self.page.get_by_test_id("stException").all_inner_texts()
        return self

    def sees(self, words):
        expect(self.main.get_by_text(words).or_(self.page.get_by_test_id("stException")).first).to_be_visible()
        assert not self.page.get_by_test_id("stException").all_inner_texts()

    @property
    def state(self):
        return parse_qs(urlsplit(self.page.evaluate("location.href")).query)

    def go(self, title):
        self.sidebar.get_by_role("link", name=title).click()
        expect(self.main.get_by_role("heading", name=title, level=1)).to_be_visible()
        return self

    def press(self, label):
        self.main.get_by_role("button", name=label).first.click()

    def choose(self, label, option):
        self.settle().page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def enter(self, label, number):
        (field := self.settle().main.get_by_role("spinbutton", name=label)).fill(str(number))
        field.press("Enter")

    def unfold(self, label):
        self.settle().main.locator("summary", has_text=label).click()

    def upload(self, files):
        """Put files, as {name: bytes}, into the Data page's form."""
        self.unfold("Open your own data")
        self.attach("Your log", files)

    def attach(self, label, files):
        """Put files into the first upload field with this label that is in view."""
        given = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
        field = self.settle().main.get_by_test_id("stFileUploader").filter(has_text=label, visible=True).first
        with self.page.expect_response(re.compile("/upload_file/")):
            field.locator("input[type=file]").set_input_files(given)

    def download(self, label):
        with self.page.expect_download() as started:
            self.settle().main.get_by_role("button", name=label).first.click()
        return started.value.path().read_bytes()

    def table(self):
        """The page's first table, as its download has it."""
        return pd.read_csv(io.BytesIO(self.download("CSV")))

    def report(self, folder):
        """Download the report and open it from the disk. It must draw every picture, and ask for nothing."""
        (file := folder / "report.html").write_bytes(self.download("Download the report"))
        page, requests = self._tab(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        assert page.locator("figure .plot-container").count() == page.locator("figure").count() > 0
        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
        return page

    def point(self, chart, x, y):
        """Where a position of the chart with this key is on the screen."""
        plot = self.main.locator(f"[class*=st-key-{chart}] .js-plotly-plot")
        plot.locator(".nsewdrag").scroll_into_view_if_needed()
        return plot.evaluate(
            """(plot, [x, y]) => {
                const box = plot.querySelector(".nsewdrag").getBoundingClientRect(), layout = plot._fullLayout;
                return [box.x + layout.xaxis.l2p(x), box.y + layout.yaxis.l2p(y)];
            }""",
            [x, y],
        )

    def click_at(self, chart, x, y):
        self.page.mouse.move(*self.settle().point(chart, x, y))
        expect(self.main.locator(f"[class*=st-key-{chart}] .hovertext")).to_be_visible()
        self.page.mouse.down()
        self.page.mouse.up()

    def _tab(self):
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.problems.append(f"page error: {error}"))
        page.on("console", self._heard)
        return page

    def _stop(self, route):
        self.problems.append(f"request to {route.request.url}")
        route.abort()

    def _heard(self, message):
        # On a deep link, Streamlit first looks for its server below the page's own path.
        probe = re.search(r"/\w+/_stcore/(health|host-config)$", message.location.get("url", ""))
        if message.type == "error" and not probe:
            self.problems.append(f"console: {message.text} {message.location.get('url', '')}")
