"""Long work as one call for a page: `result = jobs.run("Relating the domains", study.correlations, domains)`."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import joblib
import streamlit as st

from crossrec_core.present.escape import markdown
from crossrec_core.work.errors import InputError
from pages._shared import text, workspace
from pages._shared.job import Job

T = TypeVar("T")
Draw = Callable[[Any], None]

QUICK_SECONDS = 0.6  # work that ends within this shows no progress
POLL_SECONDS = 0.4
KEPT = 24  # ended jobs per workspace


def run(label: str, function: Callable[..., T], *args: Any, so_far: Draw | None = None, **kwargs: Any) -> T:
    """The result of `function(*args, **kwargs)`. Until there is one, the page ends here, with progress or a message.

    The function and its arguments name the job, so it must be a method or come from a module, never from the page.
    `so_far` draws the latest `Step.partial`, while the work runs and after it is cancelled.
    """
    result = attempt(label, function, *args, so_far=so_far, **kwargs)
    if result is None:
        st.stop()
    return result


def attempt(label: str, function: Callable[..., T], *args: Any, so_far: Draw | None = None, **kwargs: Any) -> T | None:
    """As `run`, for one part of a page: it gives None until there is a result, and the page goes on."""
    if function.__module__ == "__main__" or "<" in function.__qualname__:
        raise TypeError(f"{function.__qualname__} is made anew on every click, so it cannot name a job.")
    own = workspace.current()
    key = (function, *map(_name, args), *((name, _name(value)) for name, value in sorted(kwargs.items())))
    with own.lock:
        job = own.jobs.pop(key, None)
        if job is None or (job.stopped and not job.cancelled):
            job = Job(label, partial(function, *args, **kwargs), series=(id(own), label))
        own.jobs[key] = job
        for old in [name for name, one in own.jobs.items() if one.ended.is_set()][:-KEPT]:
            del own.jobs[old]
    if follow(job):
        if job.error:
            own.jobs.pop(key, None)  # the next click tries again
        try:
            return job.result()
        except InputError as error:
            text.problem(error)
            return None
    if job.cancelled:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Cancelled:** {markdown(label)}. The parts that were finished are kept.", width="stretch")
            if st.button("Resume", key=f"resume:{id(job)}", type="primary"):
                own.jobs.pop(key, None)
                st.rerun()
    if so_far and job.partial is not None:
        so_far(job.partial)
    return None


def follow(job: Job[Any]) -> bool:
    """Whether the job has a result or an error to show. While it runs, this draws its progress."""
    job.watch()
    job.ended.wait(max(job.started + QUICK_SECONDS - time.monotonic(), 0))
    if job.ended.is_set() and not job.stopped:
        return True
    if not job.cancelled:
        _progress(job, job.partial)
    return False


@st.fragment(run_every=POLL_SECONDS)
def _progress(job: Job[Any], drawn: object) -> None:
    job.watch()
    if job.ended.is_set() or job.cancelled or job.partial is not drawn:
        st.rerun()
    step = job.step
    doing = "" if step.text in ("", job.label) else f" · {markdown(step.text)}"
    count = f" · {step.done:,} of {step.total:,}" if step.total else ""
    words = f"**{markdown(job.label)}**{doing}{count} · {time.monotonic() - job.started:.0f}\u00a0s"
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        st.progress(min(step.done / step.total, 1.0) if step.total else 0.0, words)
        st.button("Cancel", key=f"cancel:{id(job)}", on_click=job.cancel)


def _name(argument: Any) -> Hashable:
    """Lists and tables go by their content; a study goes by its identity."""
    try:
        hash(argument)
    except TypeError:
        return joblib.hash(argument)
    return argument
