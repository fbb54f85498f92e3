"""Times clicks in a real Chromium, on a study that is already fitted."""

import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.browser.driving import QUIET, Viewer, chromium_path

FIT_MS = 1_800_000

# From the press of the mouse to the last frame in which the page was still at work.
STOPWATCH = """() => {
    const busy = `[data-testid=stApp]:not([data-test-script-state=notRunning]), [data-testid=stProgress],
        [data-testid=stSkeleton], [data-stale=true]`;
    addEventListener("mousedown", () => { window.began = window.ended = performance.now(); }, true);
    let was = false;
    const look = () => {
        const now = Boolean(document.querySelector(busy));
        if (now || was) window.ended = performance.now();
        was = now;
        requestAnimationFrame(look);
    };
    look();
}"""


CLICKS: dict[str, list[str]] = {
    "Findings": [],
    "Data": [],
    "Correlations": ["In sample", "Axis 2"],
    "Domain selection": ["Reach", "The paper's tables"],
    "Common space": ["PCA"],
    "Kernel weights": ["With and without"],
    "Recommendations": ["Someone else", "Invent a visitor"],
    "Audience": [],
    "Evaluation": [],
}


def clicks(command: list[str], target: str) -> Iterator[dict[str, object]]:
    """First paint, then each page's slowest click, of opening it and those in CLICKS."""
    with sync_playwright() as playwright:
        browser, start = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET), time.perf_counter()
        server = psutil.Popen([*command, "--no-browser", "--port", "0"], stdout=PIPE, stderr=DEVNULL, text=True)
        try:
            viewer = Viewer(browser, re.search(r"http://\S+", server.stdout.readline())[0])
            viewer.context.set_default_timeout(FIT_MS)
            viewer.page.goto(viewer.address)
            viewer.main.get_by_role("heading", level=1).wait_for()
            yield {"work": "first paint, from the start of the command", "seconds": time.perf_counter() - start}
            viewer.open(target=target).settle()
            for page in CLICKS:
                viewer.go(page).settle()
            viewer.page.evaluate(STOPWATCH)
            for page, labels in CLICKS.items():
                viewer.go(page)
                times = {"open": _elapsed(viewer)}
                for label in labels:
                    if (control := viewer.main.get_by_text(label, exact=True)).count():
                        control.first.click()
                        times[label] = _elapsed(viewer)
                slowest = max(times, key=times.__getitem__)
                yield {"work": f"{page}: {slowest}", "seconds": times[slowest], "GB": server.memory_info().rss / 2**30}
        finally:
            server.kill()
            browser.close()


def _elapsed(viewer: Viewer) -> float:
    viewer.page.wait_for_timeout(300)
    return viewer.settle().page.evaluate("window.ended - window.began") / 1000
