import numpy as np
import pandas as pd
import pytest

from crossrec_core import InputError, Study
from crossrec_core.analysis import projection
from crossrec_core.data.demo import STRONG, TARGET, UNRELATED
from crossrec_core.study.search import find_items, find_users
from tests.analysis.test_correlation import BOOKS, FILMS, likes, study_of


@pytest.fixture(scope="module")
def atlas():
    return study_of(BOOKS, FILMS, pd.DataFrame({"user": ["loner"], "item": "alone", "domain": "Books"})).atlas("Books")


def test_the_nearest_items_in_another_domain_have_the_same_audience(atlas):
    near = atlas.neighbours("Books", "3-1")
    assert set(near.domain) == {"Films"}
    assert near["item"].str.startswith("3-").all()
    assert near.similarity.is_monotonic_decreasing


def test_neighbours_in_an_unrelated_domain_are_marked_and_come_last():
    atlas = Study.demo(embedding="svd").atlas(TARGET, [STRONG, UNRELATED])
    near = atlas.neighbours(TARGET, atlas.item()["item"], top=1)
    assert near.domain[near.related].tolist() == [STRONG] == near.domain[:1].tolist()


def test_an_item_with_no_place_has_no_neighbours_and_is_not_drawn(atlas):
    with pytest.raises(InputError, match="no place"):
        atlas.neighbours("Books", "alone")
    assert "alone" not in set(atlas.map().points.id)
    assert atlas.item("Books", "alone")["item"] != "alone"


@pytest.mark.parametrize("method", ["axes", "pca", "tsne"])
def test_every_view_keeps_an_audience_together_across_domains(atlas, method):
    points = atlas.map(method).points
    spread = points.groupby(points.id.str[0])[["x", "y"]].var().mean().sum()
    assert spread < 0.3 * points[["x", "y"]].var().sum()


def test_a_sampled_map_draws_every_domain_and_search_still_covers_all(atlas, monkeypatch):
    monkeypatch.setitem(projection.MOST_POINTS, "axes", 30)
    drawn = atlas.map(users=True)
    assert drawn.points.groupby("domain").size().to_dict() == {"": 10, "Books": 10, "Films": 10}
    assert (drawn.items, drawn.users) == (144, 600)
    hidden = next(item for item in BOOKS["item"] if item not in set(drawn.points.id))
    assert atlas.search(hidden)["item"][0] == hidden


def test_what_a_small_group_leaves_goes_to_the_others():
    assert projection.quotas([100, 2, 100, 0], 20) == [9, 2, 9, 0]


def test_domains_with_no_shared_users_have_no_atlas():
    strangers = likes("Films", np.arange(600, 900), np.arange(300) % 6)
    with pytest.raises(InputError, match="No path of shared users"):
        study_of(BOOKS, strangers).atlas("Books")


def test_search_takes_words_literally_in_any_order_and_puts_an_exact_id_first():
    rows = [("7", "1", "C++ (2nd ed.)"), ("77", "2", "Cooking 1"), ("77", "3", "Other"), ("8", "2", "Cooking 1")]
    log = Study.load(pd.DataFrame(rows, columns=["user", "item", "title"])).log
    assert find_items(log, "(2ND c++", list(log.domains))["item"].tolist() == ["1"]
    assert find_items(log, "1", list(log.domains))["item"].tolist() == ["1", "2"]
    assert find_users(log, "7", list(log.domains)).user.tolist() == ["7", "77"]
