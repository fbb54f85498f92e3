import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from crossrec_core.models import kernel_solver
from crossrec_core.models.kernel import Kernel
from crossrec_core.models.kernel_fit import BIASES, MEAN, PLAIN, UNIFORM, fit, predict
from crossrec_core.models.kernel_solver import Nodes, solve
from crossrec_core.models.task import NOBODY, People
from crossrec_core.work.errors import InputError
from tests.models.kernel_logs import GROUPS, ITEMS, LINKED_ONLY, TAGGED_ONLY, USERS, planted, tables, task_of


@pytest.fixture(scope="module")
def ratings():
    return planted()


@pytest.fixture(scope="module")
def likes():
    return planted("event")


def visitor(task, *items):
    row = np.zeros((1, task.log[task.target].shape[1]), np.float32)
    row[0, list(items)] = 1
    return People(np.array([NOBODY]), {task.target: csr_array(row)})


def test_a_row_equals_the_dense_kernel_form():
    rng = np.random.default_rng(0)
    design = np.column_stack([np.ones(9), rng.normal(size=(9, 3))]).astype(np.float32)
    nodes = Nodes(np.arange(9), design, [3], rank=1, bias=0)
    nodes.weights = np.array([0.4, 0.2, 0.1])
    precision, pull = rng.random(9) * 30, rng.normal(size=9)
    nodes.regress(2, precision, pull)
    kernel = 0.3 * np.eye(9) + sum(a * np.outer(x, x) for a, x in zip([1, 0.4, 0.2, 0.1], design.T, strict=True))
    kernel *= nodes.scales[2]
    alpha = np.linalg.solve(np.eye(9) + precision[:, None] * kernel, pull)
    np.testing.assert_allclose(nodes.mean[2], kernel @ alpha, atol=1e-5)


def test_predictions_equal_the_dense_kernel_form(monkeypatch):
    """With the scales held, Z = K A Bᵀ G, where each column of A and B solves a dense system over all pairs."""
    monkeypatch.setattr(kernel_solver, "SWEEPS", 300)
    monkeypatch.setattr(Nodes, "reweigh", lambda *_: None)
    rng = np.random.default_rng(1)
    liked = (np.arange(8)[:, None] % 2 == np.arange(80) % 2) * 1.0
    sides = [
        Nodes(of_pair, np.column_stack([np.ones(size), rng.normal(size=(size, 2))]).astype(np.float32), [2], 2, bias)
        for bias, (of_pair, size) in enumerate(zip(np.nonzero(liked), liked.shape, strict=True))
    ]
    solve(*sides, None, True, 0)
    users, items = sides
    weight = kernel_solver.NON_LIKES * (liked + np.outer(users.exposure, items.exposure))
    pull = kernel_solver.NON_LIKES * liked - weight * (users.mean.T @ items.mean)
    dense = []
    for one, other, pulls, weights in ((users, items, pull, weight), (items, users, pull.T, weight.T)):
        kernel = np.eye(len(pulls)) / 3 + (one.design * [1, 1 / 3, 1 / 3]) @ one.design.T
        rows = np.ones_like(one.mean)
        for row in one.rows:
            sure = weights @ (other.mean[row] ** 2 + other.variance[row])
            asked = pulls @ other.mean[row] + weights @ other.mean[row] ** 2 * one.mean[row]
            rows[row] = kernel @ np.linalg.solve(np.eye(len(sure)) / one.scales[row] + sure[:, None] * kernel, asked)
        dense.append(rows.T)
    fitted = users.mean.T @ items.mean
    assert np.ptp(fitted) > 0.02
    np.testing.assert_allclose(dense[0] @ dense[1].T, fitted, atol=5e-4)


def test_users_and_items_that_only_a_graph_knows_get_their_groups_ratings(ratings):
    users, items = np.meshgrid(np.arange(USERS - LINKED_ONLY, USERS), np.arange(ITEMS - TAGGED_ONLY, ITEMS))
    users, items = users.ravel(), items.ravel()
    truth = 2.5 + 2 * (users % GROUPS == items % GROUPS)
    assert np.abs(predict(ratings, users, items) - truth).mean() < 0.25


def test_unknown_users_and_items_get_about_the_mean(ratings):
    told = predict(ratings, np.array([-1, -1, 0]), np.array([-1, 0, -1]))
    np.testing.assert_allclose(told, 2.5 + 2 / GROUPS, atol=0.3)


def test_counts_are_predicted_as_logarithms():
    told = predict(planted("count"), np.array([0, 0]), np.array([0, 1]))
    np.testing.assert_allclose(told, [4.5, 2.5], atol=0.4)


def test_ratings_on_any_scale_need_no_like_rule():
    events = tables()[0]
    pair = np.array([0, 0]), np.array([0, 1])
    wide = predict(task_of(events.assign(rating=events.rating * 37 - 100)), *pair)
    np.testing.assert_allclose(wide, predict(task_of(events), *pair) * 37 - 100, atol=0.05)


def test_one_rating_is_predicted_for_everything():
    task = task_of(pd.DataFrame({"user": ["a"], "item": ["b"], "rating": [3]}))
    assert predict(task, np.array([0, -1]), np.array([0, -1])).tolist() == [3, 3]


@pytest.mark.parametrize("kind", ["rating", "event"])
def test_a_noisy_graph_earns_no_weight_even_alone(kind):
    events, graphs, _ = tables(kind)
    weights = fit(task_of(events, graphs)).users.weights
    assert weights["friends"].sum() > 0.5
    assert weights["noise"].sum() < 0.02
    assert fit(task_of(events, {"noise": graphs["noise"]})).users.weights["noise"].sum() < 0.1


def test_the_simpler_methods_are_settings_of_the_model(ratings):
    pair = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    mean = ratings.log[ratings.target].events.value.mean()
    np.testing.assert_allclose(fit(ratings, method=MEAN).predict(*pair), mean)
    assert fit(ratings, method=BIASES).predict(*pair) @ [1, -1, -1, 1] == pytest.approx(0, abs=1e-5)
    np.testing.assert_allclose(fit(ratings, method=PLAIN).predict(*pair), predict(task_of(tables()[0]), *pair))
    uniform = np.concatenate(list(fit(ratings, method=UNIFORM).users.weights.values()))
    np.testing.assert_allclose(uniform, 1 / (len(uniform) + 1))


def test_users_and_items_without_events_or_links_change_nothing(ratings):
    events, graphs, tags = tables()
    log = task_of(pd.concat([events, pd.DataFrame({"user": ["a"], "item": ["a"], "rating": [3]})]), graphs, tags).log
    domain = log[ratings.target]
    padded = type(log)(
        log.users, {domain.name: domain.keep(domain.events["user"].to_numpy() > 0)}, log.graphs, log.loose_items
    )
    some = np.arange(100)
    np.testing.assert_allclose(predict(ratings.on(padded), some + 1, some + 1), predict(ratings, some, some), atol=1e-4)


def test_a_rank_out_of_range_is_refused(ratings):
    with pytest.raises(InputError, match="from 1 to 200, not 0"):
        fit(ratings, 0)


def test_a_user_with_only_friends_gets_their_groups_items_and_the_graph_as_reason(likes):
    model, people = Kernel(likes), People.of(likes, np.arange(USERS - LINKED_ONLY, USERS))
    lists = np.argsort(-model.scores(people))[:, :10]
    assert model.knows(people).all()
    assert (lists % GROUPS == people.users[:, None] % GROUPS).mean() > 0.95
    assert {reason.name for row in model.reasons(people, lists) for reason in row} == {"friends"}


def test_a_visitor_is_folded_in_and_told_their_own_items(likes):
    model, person = Kernel(likes), visitor(likes, 1, 4, 7, 10)
    listed = np.argsort(-model.scores(person))[:, :10]
    assert (listed % GROUPS == 1).all()
    for reason in model.reasons(person, listed)[0]:
        assert reason.items
        assert {item for _, item in reason.items} <= {1, 4, 7, 10}


def test_someone_with_neither_history_nor_links_is_not_known(likes):
    assert not Kernel(likes).knows(visitor(likes))[0]


def test_lists_follow_likes_where_the_log_has_ratings(ratings):
    people = People.of(ratings, np.arange(30))
    assert (Kernel(ratings).scores(people).argmax(1) % GROUPS == people.users % GROUPS).all()


def test_scores_do_not_depend_on_the_batch(likes):
    model, people = Kernel(likes), People.of(likes, np.arange(USERS))
    np.testing.assert_array_equal(model.scores(people[np.array([5])])[0], model.scores(people)[5])
