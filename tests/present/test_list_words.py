"""The lists' sentences and tables, on results made by hand."""

import numpy as np
import pandas as pd
import pytest

from crossrec_core import Study
from crossrec_core.present import lists
from crossrec_core.study.listing import Listing
from crossrec_core.study.rehearsal import Rehearsal

EVENTS = pd.DataFrame(
    [
        ("new", "b1", "Books", 5, "2024-01-01"), ("new", "b2", "Books", 2, "2024-01-01"),
        ("old", "b1", "Books", 5, "2024-06-01"), ("old", "f1", "Films", 5, "2024-06-01"),
        ("old", "f2", "Films", 4, "2024-06-01"), ("sour", "b1", "Books", 1, "2024-06-01"),
    ],
    columns=["user", "item", "domain", "rating", "timestamp"],
)  # fmt: skip
STUDY = Study.load(EVENTS, user_graphs={"friends": pd.DataFrame({"a": ["old"], "b": ["friend"]})})
LIST = pd.DataFrame({"rank": [1, 2], "item": ["f3", "f1"], "title": ["Three", "One"], "hit": [False, True]})


@pytest.mark.parametrize(
    ("rows", "people", "overlap", "said"),
    [
        (10, 1, 0.3, "Of 10 items listed, 3 are on the bestseller list"),
        (10, 1, 0.0, "none is on the bestseller list"),
        (10, 1, 1.0, "Everything listed is on the bestseller list"),
        (50, 5, 0.34, "34% of the items are on the bestseller list of Films too."),
        (50, 5, 0.9, "hardly personal"),
        (0, 1, 0.0, "No item of Films is left"),
    ],
)
def test_the_overlap_with_bestsellers_is_told(rows, people, overlap, said):
    assert said in lists.finding(Listing(pd.DataFrame(index=range(rows)), people, overlap, ()), "Films")


@pytest.mark.parametrize(
    ("user", "said"),
    [
        ("new", "is new to Films, and has 1 like in Books."),
        ("old", "old has 3 likes in Films and Books."),
        ("sour", "has only dislikes in Books, and so gets bestsellers."),
        ("friend", "is known only through links to others."),
        ("stranger", "is not in the log, and so gets bestsellers."),
    ],
)
def test_each_kind_of_user_is_told_what_their_list_goes_on(user, said):
    assert lists.about(STUDY.log, user, STUDY.history(user), "Films", ["Books"]).endswith(said)


@pytest.mark.parametrize(("as_newcomer", "known"), [(True, {"b1"}), (False, {"b1", "f2"})])
def test_the_history_beside_a_test_holds_nothing_hidden(as_newcomer, known):
    test = Rehearsal(LIST, pd.DataFrame({"item": ["f1"], "title": ["One"]}), as_newcomer)
    assert set(lists.known_in_test(STUDY.history("old"), test, "Films")["item"]) == known
    assert lists.rehearsal_finding(test, "old", "Films").endswith("found 1 of their 1 hidden like.")


def test_lists_of_unequal_length_stand_side_by_side_with_their_hits():
    table = lists.side_by_side({"blend": LIST, "popular": LIST.head(1)})
    assert table.to_dict("list") == {
        "Blend: 1 hit": ["1. Three", f"2. One {lists.HIT}"],
        "Bestsellers: 0 hits": ["1. Three", ""],
    }


def test_a_sample_keeps_to_those_active_lately():
    assert set(lists.sample(STUDY.log, np.arange(len(STUDY.log.users)), 0, 30)) == {"old", "sour"}
