import threading
import time

import pytest

from crossrec_core.work.progress import report
from pages._shared import job as module
from pages._shared.job import Job


@pytest.fixture
def start():
    """Starts endless jobs that were last looked at some seconds ago; `None` is one that is being watched."""
    jobs = []

    def start(unseen, series=None):
        steps = threading.Semaphore(0)

        def work():
            while True:
                report("Working", partial="so far")
                steps.release()
                time.sleep(0.005)

        jobs.append(job := Job("Work", work, series or object()))
        job.seen += 600 if unseen is None else -unseen
        job.steps = steps
        return job

    yield start
    for job in jobs:
        job.cancel()
        assert job.ended.wait(30)


def goes_on(job):
    while job.steps.acquire(blocking=False):
        pass
    return all(job.steps.acquire(timeout=30) for _ in range(3))


def test_a_cancelled_job_stops_and_keeps_its_result_so_far(start):
    job = start(None)
    assert goes_on(job)
    job.cancel()
    assert job.ended.wait(30)
    assert job.stopped
    assert job.partial == "so far"


def test_only_the_latest_unwatched_jobs_go_on(start):
    oldest, older, old, watched = start(300), start(200), start(100), start(None)
    assert oldest.ended.wait(30)
    assert oldest.stopped
    assert not oldest.cancelled
    assert all(map(goes_on, (older, old, watched)))


def test_an_unwatched_job_gives_way_to_a_newer_version_of_itself(start):
    replaced, current = start(100, "map"), start(None, "map")
    assert replaced.ended.wait(30)
    assert goes_on(current)


def test_two_watched_versions_both_go_on(start):
    assert all(map(goes_on, [start(None, "map"), start(None, "map")]))


def test_a_job_that_nobody_returns_to_ends(start):
    assert start(module.ABANDONED_SECONDS + 1).ended.wait(30)
