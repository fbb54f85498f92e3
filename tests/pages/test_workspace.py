import numpy as np
import pandas as pd
import pytest

from crossrec_core import InputError, Study
from pages._shared.workspace import IDLE_SECONDS, Workspaces, footprint

MB = 2**20


def study_of(megabytes):
    study = Study.load(pd.DataFrame({"user": ["a"], "item": ["1"]}))
    study.store["result",] = np.zeros(megabytes * MB, np.uint8)
    return study


def viewer(server, token, megabytes, away=0):
    own = server.visit(token)
    server.admit(own, study_of(megabytes))
    own.seen -= away
    return own


def test_the_footprint_counts_stored_results_once():
    study = study_of(3)
    assert 3 * MB < footprint([study, study, study.store["result",]]) < 3.1 * MB


def test_the_longest_idle_study_is_evicted_and_only_as_far_as_needed():
    server = Workspaces(10 * MB)
    idle, longest = viewer(server, "a", 4, IDLE_SECONDS + 1), viewer(server, "b", 4, IDLE_SECONDS + 99)
    viewer(server, "c", 4)
    assert idle.study
    assert longest.study is None
    assert server.visit("b").evicted == "log"


def test_an_upload_that_would_displace_an_active_viewer_is_refused():
    server = Workspaces(10 * MB)
    active, second = viewer(server, "a", 6), viewer(server, "b", 1)
    before = second.study
    with pytest.raises(InputError, match="memory"):
        server.admit(second, study_of(6))
    assert active.study
    assert second.study is before


def test_one_viewer_alone_is_never_refused():
    assert viewer(Workspaces(MB), "a", 4).study
