"""Changing the hidden events changes no fitted model and no list."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import issparse

from crossrec_core.analysis.protocols import PROTOCOLS, plan
from crossrec_core.data import splits
from crossrec_core.models.methods import METHODS
from crossrec_core.models.task import People
from crossrec_core.models.trial import Trial
from tests.study import planted
from tests.study.planted import START

EVENTS = planted.events(200)
CUTOFF = START + 250 * 86_400
USERS = [planted.user(number) for number in range(200)]


def task_of(events):
    """Everyone tags their own films, so the tags would give the answers away."""
    tags = events.query("domain == 'Films'")[["user", "item", "domain"]]
    return planted.study_of(events, tags={"tags": tags.assign(tag=tags["item"].str[-1])}).task("Films")


def first_fold(protocol):
    """The rows of the log that the protocol's first fold hides, and how to hide them in another log."""
    task = task_of(EVENTS)
    fold = plan(task, protocol, CUTOFF if protocol == "later" else None).folds[0]
    split = fold.split()
    kept = {
        pair
        for domain in split.train.domains.values()
        for pair in zip(task.log.users[domain.events["user"]], domain.items.index[domain.events["item"]], strict=True)
    }
    hidden = np.array([pair not in kept for pair in zip(EVENTS["user"], EVENTS["item"], strict=True)])
    return task, split, hidden


def split_of(log, protocol, rows):
    users = log.users.get_indexer(rows["user"])
    if protocol == "later":
        return splits.hide_after(log, "Films", CUTOFF)
    if protocol == "newcomers":
        return splits.hide_users(log, "Films", users)
    items = log["Films"].items.index.get_indexer(rows["item"])
    return splits.hide_pairs(log, "Films", pd.DataFrame({"user": users, "item": items}))


def fitted(task, split):
    """Every method's lists by id, and all that was fitted for them. The whole log is fitted first, as a temptation."""
    METHODS["mapping"](task)
    users = task.log.users.get_indexer(USERS)
    trial = Trial.of(task, split, users)
    people, ids = People.of(trial.task, users), task.log["Films"].items.index.to_numpy()
    lists = {
        name: [ids[row[row >= 0]].tolist() for row in trial.filter.lists(make(trial.task), people, 200).items]
        for name, make in METHODS.items()
        if name != "buy-again"
    }
    return lists, trial.task.store.results.keys() - task.store.results.keys(), trial.task.store.results


def flat(value):
    if dataclasses.is_dataclass(value):
        return [flat(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        return {name: flat(part) for name, part in value.items()}
    if isinstance(value, tuple):
        return [*map(flat, value)]
    return value.toarray() if issparse(value) else value


@pytest.fixture(scope="module", params=PROTOCOLS)
def original(request):
    task, split, hidden = first_fold(request.param)
    assert hidden.sum() > 100
    return request.param, hidden, fitted(task, split)


def refitted(protocol, hidden, rows):
    task = task_of(pd.concat([EVENTS[~hidden], rows]))
    return fitted(task, split_of(task.log, protocol, rows))


def test_other_answers_change_no_model_and_no_list(original):
    protocol, hidden, (lists, keys, models) = original
    rows = EVENTS[hidden]
    rows = rows.assign(item=rows.groupby("domain")["item"].transform(np.roll, 7), rating=np.roll(rows.rating, 3))
    kept = pd.MultiIndex.from_frame(EVENTS.loc[~hidden, ["user", "item"]])
    clash = pd.MultiIndex.from_frame(rows[["user", "item"]]).isin(kept)
    rows.loc[clash, "item"] = EVENTS.loc[hidden, "item"][clash]
    rows = pd.concat([rows, EVENTS[hidden].drop_duplicates("item")])  # so that the catalogue stays whole
    other_lists, _, other_models = refitted(protocol, hidden, rows)
    assert other_lists == lists
    assert len(keys) >= 5
    for key in keys:
        np.testing.assert_equal(flat(other_models[key]), flat(models[key]), err_msg=key)


def test_items_and_users_known_only_from_hidden_events_change_no_list(original):
    protocol, hidden, (lists, _, _) = original
    rows = EVENTS[hidden]
    strangers = rows[::3].assign(user="a" + rows["user"][::3])
    novelties = rows[::2].assign(item="a" + rows["item"][::2])
    other_lists, _, _ = refitted(protocol, hidden, pd.concat([rows, strangers, novelties]))
    # A wider catalogue rounds sums differently, which may swap near ties far down a list.
    for name, made in lists.items():
        assert [(row[:10], set(row)) for row in other_lists[name]] == [(row[:10], set(row)) for row in made], name


def test_a_tagged_item_is_not_listed_just_because_a_hidden_event_put_it_in_the_catalogue():
    """Two new films are alike in all that the fit may know. One of them is liked after the date."""
    tags = planted.catalogue(EVENTS).query("domain == 'Films'")[["item", "genre"]]
    tags = pd.concat([tags, pd.DataFrame({"item": ["taken", "untaken"], "genre": "genre0"})])
    late = EVENTS[:1].assign(item="taken", rating=5, timestamp=CUTOFF + 1)
    task = planted.study_of(pd.concat([EVENTS, late]), item_tags={"genres": tags}).task("Films")
    lists, _, _ = fitted(task, splits.hide_after(task.log, "Films", CUTOFF))
    for name, made in lists.items():
        listed = set().union(*made)
        assert ("taken" in listed) == ("untaken" in listed), name


def test_a_rehearsal_does_not_list_an_item_that_only_its_hidden_events_know():
    """The user has links, so that the kernel method serves them, and it can rank an item by its tags alone."""
    tags = planted.catalogue(EVENTS).query("domain == 'Films'")[["item", "genre"]]
    tags = pd.concat([tags, pd.DataFrame({"item": ["taken"], "genre": "genre0"})])
    only = EVENTS[:1].assign(user=USERS[0], item="taken", domain="Films", rating=5)
    ring = pd.DataFrame({"user": USERS, "friend": np.roll(USERS, 1)})
    study = planted.study_of(pd.concat([EVENTS, only]), item_tags={"genres": tags}, user_graphs={"ring": ring})
    made = study.rehearsal(USERS[0], "Films", method="kernel", top=1000)
    assert "taken" in set(made.hidden["item"])
    assert "taken" not in set(made.table["item"])
