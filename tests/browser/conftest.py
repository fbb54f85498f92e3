import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import QUIET, Viewer, chromium_path, serving


@pytest.fixture(scope="session")
def browser():
    if not (path := chromium_path()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need Chromium on PATH.")
    with sync_playwright() as playwright:
        yield (chromium := playwright.chromium.launch(executable_path=path, args=QUIET))
        chromium.close()


@pytest.fixture(scope="session")
def dashboard(browser):
    """The address of a dashboard on the demo."""
    with serving() as address:
        yield address


@pytest.fixture
def visit(browser, request):
    """Makes viewers with cookies of their own. An error in a console, or a request that leaves, fails the test."""
    viewers = []

    def visit(address=None):
        viewers.append(Viewer(browser, address or request.getfixturevalue("dashboard")))
        return viewers[-1]

    yield visit
    for viewer in viewers:
        viewer.context.close()
    assert not [problem for viewer in viewers for problem in viewer.problems]
