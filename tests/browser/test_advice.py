import pytest
from playwright.sync_api import expect

from tests.browser.driving import serving

# A selection that stops after its first row, until it is cancelled.
STALLED = """
import time
from crossrec_core import Study
from crossrec_core.analysis import selection
from crossrec_core.work.progress import report

rows = selection._rows

def stalled(*request):
    yield next(rows(*request))
    while True:
        report()
        time.sleep(0.05)

selection._rows = stalled
study = Study.demo(embedding="svd")
"""


@pytest.fixture(scope="module")
def address(browser):
    with serving("from crossrec_core import Study\nstudy = Study.demo(embedding='svd')") as address:
        yield address


def test_the_advice_becomes_the_sidebars_choice_and_a_verdict_leads_to_its_evaluation(visit, address):
    viewer = visit(address).open("domain_selection")
    viewer.press("on all pages")
    viewer.sees("The sidebar now has")
    assert "Books" in viewer.state["source"]
    assert "Garden" not in viewer.state["source"]

    viewer.click_at("forest", 0, 3)
    viewer.main.get_by_role("link", name="Evaluate with Garden").click()
    viewer.sees("the methods draw on Garden.")
    viewer.settle().main.get_by_role("radio", name="Back-test").click()
    viewer.sees("For existing users")
    viewer.open("evaluation", source="Garden", protocol="later", cutoff="2025-06-01").sees("follows 2025-06-01.")


def test_finished_rows_stay_after_cancelling(visit):
    with serving(STALLED) as address:
        viewer = visit(address).open("domain_selection")
        viewer.sees("So far 1 of 4 domains")
        viewer.press("Cancel")
        viewer.sees("Cancelled")
        expect(viewer.main.locator("[class*=st-key-forest]")).to_contain_text("Books")
        viewer.settle().context.close()
