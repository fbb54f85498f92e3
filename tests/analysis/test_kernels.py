import pickle

import numpy as np
import pandas as pd
import pytest

from crossrec_core.analysis import kernel_trials
from crossrec_core.analysis.kernel_trials import PROTOCOLS, Contest
from crossrec_core.analysis.kernels import ends, five_methods, kernels
from crossrec_core.work.errors import InputError
from crossrec_core.work.parallel import workers
from crossrec_core.work.progress import Cancelled, watching
from tests.models.kernel_logs import GROUPS, planted, tables, task_of

RANK = 3


@pytest.fixture(autouse=True)
def one_core():
    with workers(1):
        yield


@pytest.fixture(scope="module")
def ratings():
    return planted()


@pytest.mark.parametrize(("kind", "measure"), [("rating", "rmse"), ("event", "recall@50")])
def test_real_graphs_help_and_noise_does_not(kind, measure):
    result = kernels(planted(kind), RANK)
    table = result.table.set_index(["side", "graph"])
    assert table.verdict.tolist() == ["", "helps", "unclear", "", "helps"]
    assert table.protocol.tolist() == ["", "newcomers", "newcomers", "", "new-items"]
    assert table.measure["user", "friends"] == measure
    assert abs(table.gain["user", "noise"]) < table.gain["user", "friends"] / 20
    np.testing.assert_allclose(table.weight.groupby("side").sum(), 1)
    summed = result.eigenvectors.groupby(["side", "graph"]).weight.sum()
    np.testing.assert_allclose(summed, table.weight[summed.index])


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_protocol_sees_its_answers(protocol):
    """Ratings that are pure noise cannot be predicted better than by their mean."""
    events = tables()[0]
    noise = np.random.default_rng(0).normal(size=len(events))
    table = five_methods(task_of(events.assign(rating=noise)), RANK, protocol)
    assert table.value.between(0.93, 1.1).all()
    assert table.value.min() > table.value[0] - 0.002


def test_learned_weights_are_the_best_of_the_five_methods(ratings):
    table = five_methods(ratings, RANK).set_index("method")
    assert table.value.idxmin() == "learned weights"
    assert table.value["global mean"] == pytest.approx(ratings.log[ratings.target].events.value.std(), abs=0.01)
    assert ((table.low < table.value) & (table.value < table.high)).all()
    assert table.verdict["biases alone"] == "hurts"


def test_a_gain_in_rmse_is_the_difference_of_the_two_rmses():
    gain = Contest("rmse", np.array([[1.0, 1.0], [1.0, 5.0]]), np.array([1.0, 3.0]), False).gain(0, 1, 1)
    assert (gain.base, gain.gain) == pytest.approx((2, 1))


def test_without_graphs_the_identity_has_all_the_weight():
    result = kernels(task_of(tables()[0]), RANK)
    assert result.table[["side", "graph", "weight", "verdict"]].to_numpy().tolist() == [
        ["user", "identity", 1, ""],
        ["item", "identity", 1, ""],
    ]
    assert "no graph" in result.notes[0]


@pytest.mark.parametrize("protocol", [None, "existing"])
def test_a_tiny_log_gets_no_verdict_and_says_why(protocol):
    events = pd.DataFrame({"user": ["a"], "item": ["x"]})
    result = kernels(task_of(events, {"friends": pd.DataFrame({"user": ["a"], "friend": ["b"]})}), RANK, protocol)
    assert result.table.verdict[1] == "unclear"
    assert "a verdict needs 20" in result.notes[-1]


def test_a_large_log_is_scored_on_a_sample_in_tasks_that_can_be_sent_away(monkeypatch):
    monkeypatch.setattr(kernel_trials, "MOST_SCORED", 40)
    monkeypatch.setattr(
        kernel_trials, "side_by_side", lambda work, hides, _: map(*pickle.loads(pickle.dumps((work, hides))))
    )
    result = kernels(planted(), RANK, "newcomers")
    assert result.table.users.max() == 40
    assert "sample of 40 users" in result.notes[0]


def test_the_work_can_be_cancelled():
    def cancel(step):
        if step.done:
            raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        kernels(planted(), RANK)


def test_the_ends_of_a_user_eigenvector_are_the_items_of_different_groups():
    table = ends(planted("event"), "user", "friends", 1, 5)
    groups = (table.name.str[1:].astype(int) % GROUPS).groupby(table.end).unique()
    assert len(groups["high"]) == 1
    assert groups["high"][0] not in groups["low"]


def test_the_end_of_a_tag_eigenvector_names_the_tag_and_its_items(ratings):
    table = ends(ratings, "item", "genres", 0, 4).set_index("kind")
    assert {f"genre{int(name[1:]) % GROUPS}" for name in table.name["item"]} == {table.name["tag"]}


def test_bad_requests_say_what_would_work(ratings):
    with pytest.raises(InputError, match="new-items"):
        kernels(ratings, protocol="soon")
    with pytest.raises(InputError, match="needs times"):
        five_methods(task_of(tables()[0].drop(columns="timestamp")), protocol="later")
    with pytest.raises(InputError, match='"friends", "noise"'):
        ends(ratings, "user", "genres", 0, 5)
    with pytest.raises(InputError, match="has 3 eigenvectors"):
        ends(ratings, "item", "genres", 3, 5)
