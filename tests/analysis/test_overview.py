import pandas as pd

from crossrec_core.analysis import overview
from crossrec_core.data.load import load

EVENTS = pd.DataFrame(
    [
        ("a", "1", "Books", 5),
        ("a", "1", "Books", 5),
        ("b", "2", "Books", 2),
        ("b", "1", "Films", 4),
        ("c", "1", "Films", 4),
    ],
    columns=["user", "item", "domain", "rating"],
)


def test_sizes_count_a_repeat_as_two_events_and_one_like():
    assert overview.sizes(load(EVENTS)).to_numpy().tolist() == [
        ["Books", 2, 2, 3, 1, "a rating of 4 or more"],
        ["Films", 2, 1, 2, 2, "a rating of 4 or more"],
    ]


def test_likes_are_blank_on_an_unknown_scale():
    sizes = overview.sizes(load(EVENTS.assign(rating=EVENTS.rating * 17)))
    assert sizes.likes.isna().all()
    assert sizes.events.tolist() == [3, 2]


def test_shared_users_count_dislikes_too():
    assert overview.shared_users(load(EVENTS)).to_numpy().tolist() == [[2, 1], [1, 2]]
