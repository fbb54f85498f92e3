"""A request means the same however its ids and names are spelled."""

import numpy as np
import pandas as pd
import pytest

from crossrec_core import InputError, Study
from tests.study import planted

EVENTS = pd.DataFrame(
    [(user, item, domain) for user, item in [(1, 7), (2, 7), (2, 8), (3, 9)] for domain in ("Books", "Music")],
    columns=["user", "item", "domain"],
)


def listed(target="Books", users="3", **options):
    return Study.load(EVENTS).recommend(target, users=users, method="popular", **options)


@pytest.mark.parametrize("users", [3, np.int64(3), [3.0], "3 ", pd.DataFrame({"Customer ID": ["3.0"]})])
def test_a_user_is_found_as_a_number_or_with_spaces(users):
    assert listed(users=users).equals(listed())


def test_a_history_is_found_by_a_number():
    assert Study.load(EVENTS).history(3)["item"].tolist() == ["9", "9"]


def test_names_match_in_any_letter_case():
    assert listed("books", sources="MUSIC", max_per={"Title": 1}).equals(listed())


def test_a_list_applies_only_its_rows_for_the_target():
    rows = pd.DataFrame({"item": [7, 8], "domain": ["Music", "books"]})
    assert listed(block=rows)["item"].tolist() == ["7"]
    assert listed(allow=rows)["item"].tolist() == ["8"]


def test_a_category_that_is_no_domain_does_not_lift_a_block():
    assert listed(block=pd.DataFrame({"item": [7, 9], "category": ["Crime", "Books"]}))["item"].tolist() == ["8"]


def test_a_pair_from_another_domain_is_not_taken_for_the_targets_item():
    pairs = pd.DataFrame({"user": 3, "item": 7, "domain": ["Books", "Music"]})
    assert "1 of 2 pairs name an unknown item" in Study.load(EVENTS).predict(pairs, "Books").attrs["notes"][-1]


def test_one_method_may_be_named_without_a_list():
    assert planted.plain().evaluate("Films", methods="popular").method.tolist() == ["popular"]


def test_logs_may_come_as_a_list():
    assert Study.load([EVENTS[:3], EVENTS[3:]]).log.digest == Study.load(EVENTS).log.digest
    with pytest.raises(InputError, match="a path or a DataFrame, not a dict"):
        Study.load({"Books": EVENTS})


def test_a_saved_study_takes_more_graphs(tmp_path):
    graphs = {"friends": pd.DataFrame({"source": [1, 2], "target": [2, 4]})}
    Study.load(EVENTS).save(path := tmp_path / "a.crossrec")
    assert Study.load(path, user_graphs=graphs).log.digest == Study.load(EVENTS, user_graphs=graphs).log.digest
