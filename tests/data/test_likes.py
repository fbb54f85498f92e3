import numpy as np
import pandas as pd
import pytest

from crossrec_core import InputError, Study

NONE = np.nan


def history(**columns):
    """One user's repeated events on one item, in a log whose other row fixes a five-point scale."""
    table = pd.DataFrame(columns).assign(user="a", item="x")
    if "timestamp" in table:
        table["timestamp"] = 1.6e9 + table.timestamp * 86_400
    other = table[:1].assign(user="b", **({"rating": 5} if "rating" in table else {}))
    [row] = Study.load(pd.concat([table, other])).history("a").to_dict("records")
    return row


@pytest.mark.parametrize(
    ("ratings", "days", "stands"),
    [
        ([5, 1], [1, 2], 1),
        ([5, 1], [2, 1], 5),
        ([2, 2, 2], [1, 2, 3], 2),
        ([1, 5, 3], [1, 2, 2], 4),
        ([5, 2], [NONE, NONE], 3.5),
        ([5, NONE], [1, 2], 5),
    ],
)
def test_the_latest_rating_stands_and_ties_are_averaged(ratings, days, stands):
    row = history(rating=ratings, timestamp=days)
    assert (row["rating"], row["liked"]) == (stands, stands >= 4)


@pytest.mark.parametrize(("counts", "liked"), [([1, 2], True), ([2, -2], False), ([3, -1], True)])
def test_counts_are_summed_and_a_sum_above_zero_is_a_like(counts, liked):
    row = history(count=counts)
    assert (row["count"], row["liked"]) == (sum(counts), liked)


def test_repeated_events_are_one_like():
    log = Study.load(pd.DataFrame({"user": ["a", "a", "a", "b"], "item": ["x", "x", "x", "y"], "domain": "D"})).log
    assert log["D"].likes.toarray().tolist() == [[1, 0], [0, 1]]
    assert log["D"].popularity.tolist() == [1, 1]


def test_an_unknown_scale_asks_for_the_threshold_and_then_uses_it():
    table = pd.DataFrame({"user": ["a", "b", "c"], "item": ["x", "y", "z"], "rating": [90, 70, 12]})
    with pytest.raises(InputError, match="--like-from"):
        Study.load(table).recommend(users="c")
    assert Study.load(table, like_from=80).recommend(users="c")["item"].tolist() == ["x"]
