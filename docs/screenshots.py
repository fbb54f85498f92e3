"""Remakes the pictures in docs/images from the demo: `.venv/bin/python docs/screenshots.py`. It needs Chromium."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.browser.driving import QUIET, Viewer, chromium_path, serving

IMAGES = Path(__file__).with_name("images")
PAGES = ("findings", "domain_selection", "recommendations", "audience")
FIT_MS = 600_000
DRAW_MS = 1_000  # charts and tables are drawn after the page has settled


def main() -> None:
    with serving() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)
        viewer = Viewer(browser, address, color_scheme="light")
        viewer.context.set_default_timeout(FIT_MS)
        for page in PAGES:
            viewer.open(page).settle().page.wait_for_timeout(DRAW_MS)
            if viewer.problems:
                sys.exit("\n".join(viewer.problems))
            viewer.page.screenshot(path=(file := IMAGES / f"{page.replace('_', '-')}.png"))
            print(file)


if __name__ == "__main__":
    main()
