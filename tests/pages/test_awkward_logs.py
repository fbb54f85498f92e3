"""Every page shows a result or a plain message, whatever the log and the URL."""

from pathlib import Path

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from crossrec_core.cli import launch
from pages._shared import jobs, navigation, workspace
from tests.analysis.test_correlation import BOOKS, FILMS, likes, study_of

SHELL = Path(navigation.__file__).with_name("shell.py")
LOGS = {
    "one event": [BOOKS.head(1)],
    "one domain": [BOOKS],
    "no likes": [BOOKS.assign(rating=1.5), FILMS.assign(rating=2)],
    "unknown scale": [BOOKS.assign(rating=55), FILMS.assign(rating=70)],
    "no shared users": [BOOKS, FILMS.assign(user="other " + FILMS.user)],
    "three shared users": [BOOKS, likes("Films", range(597, 700), [0] * 103)],
    "numbers as names": [BOOKS.assign(domain="1"), FILMS.assign(domain="007"), likes("2.5", [1], [0])],
}


@pytest.fixture
def show(monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 120)
    monkeypatch.setattr(workspace, "ALL", workspace.Workspaces(2**30))
    pages = navigation.PAGES

    def show(page, study, **state):
        monkeypatch.setattr(launch, "_served", study)
        monkeypatch.setattr(navigation, "PAGES", {page: pages[page]} | pages)
        app = AppTest.from_file(str(SHELL), default_timeout=120)
        app.query_params.update(state)
        app.run()
        assert not app.exception
        assert app.title[0].value == pages[page][0]
        return app

    return show


def findings(app):
    return [text.value.replace("\\", "") for text in app.markdown if text.value.startswith("####")]


@pytest.mark.parametrize("log", LOGS)
def test_no_page_is_empty_or_fails(show, log):
    study = study_of(*LOGS[log])
    for page in list(navigation.PAGES):
        app = show(page, study)
        assert findings(app) or app.warning or app.info, page


def test_a_url_full_of_nonsense_falls_back_and_says_so(show):
    study = study_of(BOOKS, FILMS)
    keys = ["target", "source", "seed", "embedding", "a", "b", "axis", "measure", "view", "x", "domain", "item", "user"]
    for page in list(navigation.PAGES):
        app = show(page, study, **dict.fromkeys(keys, "-9" * 30))
        assert "does not have" in app.info[0].value


def test_the_seed_in_the_url_gives_the_figures_of_python_and_leaves_the_shared_study_alone(show):
    shared = study_of(BOOKS, FILMS)
    shown = show("correlations", shared, seed="5").dataframe[0].value
    expected = study_of(BOOKS, FILMS, seed=5).correlate()[list(shown)]
    pd.testing.assert_frame_equal(shown, expected.round(2))
    assert shared.settings.seed == 0
    assert any("seed=5" in key for key in shared.store.results)


def test_whoever_returns_after_an_eviction_is_told(show, monkeypatch):
    own = workspace.Workspace(evicted="sales")
    monkeypatch.setattr(workspace, "current", lambda: own)
    assert "sales" in show("data", study_of(BOOKS)).info[0].value
