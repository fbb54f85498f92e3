import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from crossrec_core import Study
from crossrec_core.analysis import metrics
from crossrec_core.models.algebra import among

LISTS = np.array([[0, 1, 2], [3, -1, -1], [2, 1, 0]])
ANSWERS = csr_array(np.array([[1, 0, 1, 0, 0], [0, 0, 0, 0, 1], [1, 1, 0, 1, 1]]))


def test_recall_and_ndcg_by_hand():
    found, second = among(LISTS, ANSWERS), 1 / np.log2(3)
    assert found.tolist() == [[True, False, True], [False] * 3, [False, True, True]]
    assert metrics.recall(found, ANSWERS).tolist() == [1, 0, 0.5]
    assert metrics.ndcg(found, ANSWERS) == pytest.approx([1.5 / (1 + second), 0, (second + 0.5) / (1.5 + second)])


def test_novelty_coverage_and_overlap_by_hand_pass_over_the_end_of_a_list():
    assert metrics.novelty(LISTS, np.array([8, 4, 2, 1, 1])).tolist() == [2, 4, 2]
    assert metrics.coverage(LISTS, 5)[0] == 0.8
    assert metrics.overlap(LISTS, np.array([[2, 3, 4], [0, -1, -1], [0, 1, 3]])) == pytest.approx(3 / 7)


def test_repeated_events_are_one_answer_and_dislikes_none():
    """Before the date a, b and c sell in that order. After it, half of the people like b, and half like a and d."""
    rows = [(f"old{n}", item, "Films", 5, 0) for item, fans in {"a": 4, "b": 3, "c": 2}.items() for n in range(fans)]
    rows += [(f"new{n}", "book", "Books", 5, 0) for n in range(30)]
    for n in range(30):
        later = [("b", 5), ("b", 5), ("a", 1)] if n % 2 else [("a", 5), ("a", 5), ("a", 5), ("d", 5)]
        rows += [(f"new{n}", item, "Films", rating, 20 + day) for day, (item, rating) in enumerate(later)]
    table = pd.DataFrame(rows, columns=["user", "item", "domain", "rating", "timestamp"])
    table["timestamp"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(table.timestamp, unit="D")
    [row] = Study.load(table).evaluate("Films", cutoff="2024-01-10", top=2, methods=["popular"]).to_dict("records")
    second = 1 / np.log2(3)
    assert (row["users"], row["recall"], row["coverage"]) == pytest.approx((30, 0.75, 0.5))
    assert row["ndcg"] == pytest.approx((second + 1 / (1 + second)) / 2)
