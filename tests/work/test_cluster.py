"""The same tasks on a Dask cluster of two worker processes."""

import os
import signal
import socket
from functools import partial

import numpy as np
import pandas as pd
import pytest

from crossrec_core import InputError, watching
from crossrec_core.work.parallel import side_by_side, workers
from tests.study import planted

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def executed(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_tasks_run_on_the_workers_unless_they_are_kept_here(client):
    with workers(scheduler=client.scheduler.address):
        there = set(side_by_side(lambda _: os.getpid(), range(8), "Asking"))
        here = set(side_by_side(lambda _: os.getpid(), range(8), "Asking", here=True))
    assert there <= set(client.run(os.getpid).values())
    assert here == {os.getpid()}


@pytest.mark.parametrize(
    ("method", "options"),
    [("select", {"base": ["Garden"], "top": 10}), ("evaluate", {"methods": ["blend"], "top": 10}), ("kernels", {})],
)
def test_figures_from_the_cluster_equal_the_local_ones(client, method, options):
    study = partial(planted.study_of, planted.events(120), user_graphs={"friends": planted.friends()})
    before = executed(client)
    remote = getattr(study(jobs=None, scheduler=client.scheduler.address), method)("Films", **options)
    assert executed(client) > before
    pd.testing.assert_frame_equal(remote, getattr(study(), method)("Films", **options), check_exact=True)


def test_an_input_error_on_a_worker_reaches_the_caller_as_it_is(client):
    def refuse(_):
        raise InputError("Too few users.")

    with pytest.raises(InputError, match="Too few users"), workers(scheduler=client.scheduler.address):
        list(side_by_side(refuse, range(2), "Refusing"))


def test_a_worker_lost_during_an_evaluation_costs_only_time(client):
    events, options = planted.events(120), {"methods": ["blend"], "top": 10}
    doomed = [min(client.run(os.getpid).values())]

    def end_a_worker(step):
        if doomed and (step.done, step.total) == (1, 5):
            os.kill(doomed.pop(), signal.SIGKILL)

    with watching(end_a_worker):
        remote = planted.study_of(events, jobs=None, scheduler=client.scheduler.address).evaluate("Films", **options)
    assert not doomed
    pd.testing.assert_frame_equal(remote, planted.study_of(events).evaluate("Films", **options), check_exact=True)


def test_large_arguments_are_not_lost_with_a_worker(client, tmp_path):
    def total(values):
        """The first worker to get here dies."""
        try:
            (tmp_path / "died").touch(exist_ok=False)
        except FileExistsError:
            return values.sum()
        os._exit(1)

    client.wait_for_workers(2, timeout=60)
    arguments = [np.full(50_000, number) for number in range(6)]
    with workers(scheduler=client.scheduler.address):
        assert list(side_by_side(total, arguments, "Adding")) == [values.sum() for values in arguments]
    assert (tmp_path / "died").exists()


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at {address}"):
            planted.study_of(planted.events(48), jobs=None, scheduler=address).evaluate("Films")
