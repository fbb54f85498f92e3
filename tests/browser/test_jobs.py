from playwright.sync_api import expect

from tests.browser.driving import serving

# A fit that notes each start in one file, and goes on until another file appears.
GATED = """
import os, pathlib, time
from crossrec_core import Study
from crossrec_core.analysis import correlation
from crossrec_core.work.progress import report

folder, fit = pathlib.Path(os.environ["GATE"]), correlation._correlations

def gated(task):
    with (folder / "starts").open("a") as starts:
        starts.write("x" * (len(task.domains) > 2))
    while not (folder / "open").exists():
        report("At the gate", 1, 2)
        time.sleep(0.05)
    return fit(task)

correlation._correlations = gated
study = Study.demo(embedding="svd")
"""


def test_a_fit_survives_a_change_of_page_and_a_reload_and_can_be_cancelled_and_resumed(visit, tmp_path):
    with serving(GATED, GATE=str(tmp_path)) as address:
        viewer = visit(address).open("correlations")
        viewer.sees("At the gate")
        viewer.go("Data").sees("log holds")
        viewer.go("Correlations").sees("At the gate")
        viewer.page.reload()
        viewer.sees("At the gate")
        assert (tmp_path / "starts").read_text() == "x"

        viewer.press("Cancel")
        viewer.sees("Cancelled")
        viewer.page.reload()
        viewer.press("Resume")
        viewer.sees("At the gate")
        (tmp_path / "open").touch()
        viewer.sees("Likes in Films")
        expect(viewer.main.get_by_role("button", name="Cancel")).to_have_count(0)
        assert (tmp_path / "starts").read_text() == "xx"
        viewer.settle().context.close()
