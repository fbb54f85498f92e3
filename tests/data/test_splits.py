import numpy as np
import pandas as pd
import pytest

from crossrec_core.data import splits
from crossrec_core.data.load import load
from tests.study import planted
from tests.study.planted import START

EVERYONE = np.arange(planted.USERS)


def test_folds_deal_everyone_once_and_evenly():
    dealt = splits.folds(np.arange(100, 123), seed=0)
    assert sorted(np.concatenate(dealt)) == list(range(100, 123))
    assert sorted(map(len, dealt)) == [4, 4, 5, 5, 5]


def test_hiding_a_fifth_takes_every_repeat_of_a_hidden_like():
    rows = [("a", f"i{n}") for n in range(10)] + [("b", "i0"), ("b", "i1")]
    log = load(pd.DataFrame(rows * 3, columns=["user", "item"]).assign(domain="D"))
    split = splits.hide_fifth(log, "D", np.arange(2), seed=0)
    assert split.hidden.activity.tolist() == [2, 1]
    assert not (split.train["D"].seen * split.hidden.seen).nnz
    assert len(split.hidden.events) == 9


def test_likes_are_derived_after_the_split():
    table = pd.DataFrame({"user": "a", "item": "x", "domain": "D", "rating": [5, 1], "timestamp": [START, START + 9]})
    log = load(table)
    split = splits.hide_after(log, "D", START + 5)
    assert (log["D"].likes.nnz, split.train["D"].likes.nnz, split.hidden.likes.nnz) == (0, 1, 0)


@pytest.mark.parametrize(
    "hide",
    [
        lambda log: splits.hide_users(log, "Films", EVERYONE[::5]),
        lambda log: splits.hide_fifth(log, "Films", EVERYONE[:300], 0),
        lambda log: splits.hide_latest(log, "Films", EVERYONE[:300], 0),
        lambda log: splits.hide_after(log, "Films", START + 300 * 86_400),
    ],
)
def test_a_split_hides_just_the_tag_rows_of_its_hidden_pairs(hide):
    events = planted.events()
    log = load(events, tags={"tags": events.query("domain == 'Films'")[["user", "item", "domain"]].assign(tag="t")})
    split = hide(log)
    left = split.train["Films"].events
    assert len(split.hidden.events)
    assert {graph.side for graph in split.train.graphs} == {"user", "item"}
    for graph in split.train.graphs:
        tagged = zip(graph.rows["user"], graph.rows["item"] - log.span("Films").start, strict=True)
        assert set(tagged) == set(zip(left["user"], left["item"], strict=True))
