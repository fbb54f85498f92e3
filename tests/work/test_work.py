import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info

from crossrec_core import Cancelled, watching
from crossrec_core.work.parallel import side_by_side, workers
from crossrec_core.work.progress import report
from crossrec_core.work.store import Store

PATIENCE = 60


def cancel(_):
    raise Cancelled


def test_a_second_caller_waits_for_the_first_and_can_be_cancelled_meanwhile():
    store, started, release = Store(), threading.Event(), threading.Event()

    def slow():
        started.set()
        release.wait(PATIENCE)
        return "first"

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(store.get, ("kind",), slow)
        started.wait(PATIENCE)
        second = pool.submit(store.get, ("kind",), lambda: "second")
        with pytest.raises(Cancelled), watching(cancel):
            store.get(("kind",), lambda: "third")
        release.set()
        assert (first.result(), second.result()) == ("first", "first")


def test_cancelled_work_stores_nothing_and_can_be_done_again():
    store = Store()
    with pytest.raises(Cancelled), watching(cancel):
        store.get(("kind",), report)
    assert store.get(("kind",), lambda: 1) == 1


def test_a_scratch_store_starts_with_the_kinds_named_and_gives_nothing_back():
    store = Store()
    store["embedding", 1], store["embeddings", 1] = 1, 2
    scratch = store.only("embedding")
    scratch["embedding", 2] = 3
    assert list(scratch.results.values()) == [1, 3]
    assert list(store.results.values()) == [1, 2]


def test_a_store_travels_without_its_views():
    store = Store()
    store.get(("result",), lambda: 1)
    store.get(("view",), threading.Lock, view=True)
    copy = pickle.loads(pickle.dumps(store))
    assert (copy.results, copy.views) == (store.results, {})


def test_tasks_run_side_by_side_and_come_back_in_order():
    done = threading.Event()

    def task(number):
        return done.set() if number else done.wait(PATIENCE)

    with workers(jobs=2):
        assert list(side_by_side(task, [0, 1], "Working")) == [True, None]


@pytest.mark.parametrize("jobs", [1, 2])
def test_progress_counts_the_finished_tasks(jobs):
    steps = []
    with workers(jobs), watching(steps.append):
        list(side_by_side(abs, [1, 2, 3], "Working"))
    assert [(step.done, step.total) for step in steps if step.text] == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_cancelling_reaches_into_a_task_on_another_thread():
    finished = []
    with pytest.raises(Cancelled), workers(jobs=2), watching(lambda step: step.text or cancel(step)):
        list(side_by_side(lambda number: (report(), finished.append(number)), range(4), "Working"))
    assert not finished


def test_tasks_have_one_blas_thread_each():
    def threads(_):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with workers(jobs=2):
        assert list(side_by_side(threads, range(2), "Asking")) == [{1}, {1}]
