import pandas as pd
import pytest

from crossrec_core import InputError
from tests.study import planted

EVENTS = planted.events(1200).query("domain != 'Garden'")
QUICK = {"horizon": 90, "method": "popular"}


@pytest.fixture(scope="module")
def study():
    return planted.study_of(EVENTS, items=planted.catalogue(EVENTS))


def test_a_campaign_holds_every_newcomer_once_and_the_likeliest_first(study):
    table = study.audience("Films", **QUICK)
    assert sorted(table["user"]) == [planted.user(number) for number in range(1000, 1200)]
    assert table.chance.is_monotonic_decreasing
    assert study.audience("Films", size=30, **QUICK)["user"].tolist() == table["user"][:30].tolist()


@pytest.mark.parametrize(("control", "held_back"), [(0, 0), (0.1, 20), (0.5, 100)])
def test_the_control_group_has_the_size_asked_for(study, control, held_back):
    groups = study.audience("Films", control=control, **QUICK).group
    assert ((groups == "control").sum(), (groups == "contact").sum()) == (held_back, 200 - held_back)


def test_the_control_group_is_seeded_and_drawn_from_all_ranks(study):
    def control(study):
        return study.audience("Films", control=0.5, **QUICK).group == "control"

    assert control(study).equals(control(planted.study_of(EVENTS[::-1])))
    assert not control(study).equals(control(planted.study_of(EVENTS, seed=1)))
    assert 35 < control(study)[:100].sum() < 65


def test_offers_are_each_persons_own_list_under_the_filters(study):
    options = {"top": 3, "max_per": {"genre": 1}}
    table = study.audience("Films", horizon=90, size=20, control=0.5, **options)
    lists = study.recommend("Films", users=table["user"], **options)
    for rank, rows in lists.groupby("rank"):
        offers = table[[f"offer_{rank}", f"title_{rank}", f"because_{rank}"]]
        assert offers.to_numpy().tolist() == rows[["item", "title", "because"]].to_numpy().tolist()
    assert list(table)[-1] == "because_3"
    assert not pd.isna(table).any(axis=None)


@pytest.mark.parametrize("control", [-0.1, 1, 10])
def test_a_control_group_that_is_no_fraction_is_refused(study, control):
    with pytest.raises(InputError, match="fraction from 0"):
        study.audience("Films", control=control, **QUICK)
