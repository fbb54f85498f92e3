import threading

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from crossrec_core import InputError
from crossrec_core.work.progress import report
from pages._shared import jobs, workspace

REPORTED, GATE, CALLS = threading.Event(), threading.Event(), []


def gated():
    while not GATE.wait(0.01):
        report("Counting", 1, 2, partial="half")
        REPORTED.set()
    return "whole"


def total(table):
    CALLS.append(1)
    if table.empty:
        raise InputError("The *table* is empty.")
    return int(table.sum().item())


def page(function, args):
    import streamlit as st

    from pages._shared import jobs

    st.text(jobs.run("Work", function, *args, so_far=st.text))


def texts(app):
    assert not app.exception
    return [text.value for text in app.text]


@pytest.fixture(autouse=True)
def one_viewer(monkeypatch):
    own = workspace.Workspace()
    monkeypatch.setattr(workspace, "current", lambda: own)
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 60)
    yield
    own.hold(None)


def app_of(function, *args):
    return AppTest.from_function(page, args=(function, args), default_timeout=60)


def test_the_result_so_far_is_drawn_while_running_and_after_cancelling(monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 0)
    app = app_of(gated).run()
    assert REPORTED.wait(60)
    assert texts(app.run()) == ["half"]
    assert texts(app.button[0].click().run()) == ["half"]
    assert app.button[0].label == "Resume"
    assert workspace.current().jobs[gated,].ended.wait(60)
    GATE.set()
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 60)
    assert texts(app.button[0].click().run()) == ["whole"]


def test_a_job_is_named_by_the_whole_content_of_its_arguments():
    zeros = pd.DataFrame({"n": [0] * 1000})
    CALLS.clear()
    assert texts(app_of(total, zeros).run()) == texts(app_of(total, zeros.copy()).run()) == ["0"]
    assert len(CALLS) == 1
    assert texts(app_of(total, zeros.mask(zeros.index.to_frame(name="n") == 500, 7)).run()) == ["7"]


def test_an_input_error_is_a_plain_message_and_ends_the_page():
    app = app_of(total, pd.DataFrame()).run()
    assert texts(app) == []
    assert app.warning[0].value == r"The \*table\* is empty\."


def test_a_lambda_cannot_name_a_job():
    with pytest.raises(TypeError, match="anew"):
        jobs.attempt("Work", lambda: 1)
