"""The studies that a viewer can choose between, and opening one of their own."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

import streamlit as st

from crossrec_core.cli.launch import served
from crossrec_core.models.task import EMBEDDINGS
from crossrec_core.study.study import Study
from crossrec_core.work.errors import InputError
from pages._shared import jobs, text, url, workspace
from pages._shared.job import Job

OWN, SERVED, DEMO = "own", "served", "demo"
DEFAULT_EMBEDDING = "default"


def available() -> dict[str, Study | None]:
    """By their word in the URL, the default first. The demo is None, since it is made only when chosen."""
    studies = {OWN: workspace.current().study, SERVED: served()}
    return {**{word: study for word, study in studies.items() if study}, DEMO: None}


@st.cache_resource(show_spinner="Generating the demo")
def demo() -> Study:
    return Study.demo()


def with_settings(study: Study) -> Study:
    """The study under the URL's seed and embedding. Other viewers keep theirs, and all share the stored results."""
    seed, embedding, settings = url.get("seed") or "", url.get("embedding"), study.settings
    if seed.isdecimal() and len(seed) <= 10 and int(seed) < 2**31:
        settings = replace(settings, seed=int(seed))
    if embedding in (DEFAULT_EMBEDDING, *EMBEDDINGS):
        settings = replace(settings, embedding=None if embedding == DEFAULT_EMBEDDING else embedding)
    if settings == study.settings:
        return study
    variant = copy(study)
    variant.settings = settings
    return workspace.current().variants.setdefault((study, settings), variant)


def start_opening(label: str, read: Callable[[], Study]) -> None:
    """Read a study in the background; the frame follows it from the next run on."""
    own = workspace.current()
    if own.opening:
        own.opening.cancel()
    own.opening = Job(label, read, series=(id(own), "opening"))
    text.toast(f"{label}…")


def finish_opening() -> None:
    """Show how the reading stands, on whichever page, and switch to the study once it is whole."""
    own = workspace.current()
    job = own.opening
    if job is None:
        return
    if job.cancelled or job.stopped:
        own.opening = None
        text.notice("The reading was stopped. The open study is as it was.")
    elif jobs.follow(job):
        own.opening = None
        try:
            workspace.ALL.admit(own, job.result())
        except InputError as error:
            text.problem(f"{error} The open study is as it was.")
            text.toast(str(error))
        else:
            url.reset(data=OWN)
            st.session_state["opened"] = times_opened() + 1


def times_opened() -> int:
    """Part of the key of every upload widget, so that a study that has opened frees its files."""
    return st.session_state.get("opened", 0)
