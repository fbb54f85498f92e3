import numpy as np
import pandas as pd
import pytest

from crossrec_core.analysis.audience import CHANCE, MODEL, RECENT, BackTest, forecast
from crossrec_core.data.domain import DAY
from crossrec_core.data.load import load
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError

START, USERS = 1.6e9, 3000
KEEN = np.arange(USERS) % 2 == 0
RATE = np.where(KEEN, 1 / 300, 1 / 3000)  # first visits a day


@pytest.fixture(scope="module")
def events():
    """A year in which everyone reads as much, but the keen ones read Guides, and come to Trips ten times as fast."""
    rng = np.random.default_rng(0)
    user = np.repeat(np.arange(USERS), 12)
    reading = {"user": user, "domain": np.where(KEEN[user], "Guides", "News"), "day": rng.random(len(user)) * 360}
    trips = {"user": np.arange(USERS), "domain": "Trips", "day": rng.exponential(1 / RATE)}
    edges = {"user": [0, 0], "domain": "Guides", "day": [0, 360]}
    return pd.concat(map(pd.DataFrame, (reading, trips, edges)), ignore_index=True).query("day <= 360")


def task_of(events, sources=("Guides", "News")):
    table = events.assign(user=events.user.map("{:04}".format), item="x", timestamp=START + events.day * DAY)
    return Task(load(table.drop(columns="day")), "Trips", sources)


def test_all_newcomers_are_ranked_with_chances_near_the_planted_ones(events):
    result = forecast(task_of(events))
    assert result.horizon == 90
    assert set(result.users) == set(range(USERS)) - set(events.user[events.domain == "Trips"])
    assert (np.diff(result.chance) <= 0).all()
    keen = KEEN[result.users]
    assert result.chance.sum() == pytest.approx((1 - np.exp(-90 * RATE[result.users])).sum(), rel=0.25)
    assert result.chance[keen].mean() > 3 * result.chance[~keen].mean()


def test_the_back_test_finds_what_recent_activity_misses(events):
    test = forecast(task_of(events), 90).back_test
    assert test.auc[MODEL] > 0.7
    assert test.auc[RECENT] == pytest.approx(0.5, abs=0.06)
    assert test.actual == ((events.domain == "Trips") & (events.day > 270)).sum()
    assert test.expected == pytest.approx(test.actual, rel=0.3)
    found = test.found(400).set_index("ranking")
    assert found.low[MODEL] > found.high[CHANCE]


def test_the_back_test_uses_nothing_from_after_its_date(events):
    late = events.day.between(270.01, 359.99)
    other = events.assign(user=np.where(late, (events.user * 7 + 1) % (USERS + 200), events.user))
    first, second = (forecast(task_of(one), 90).back_test for one in (events, other))
    assert first.date == pytest.approx(START + 270 * DAY, abs=2)
    assert first.actual != second.actual
    np.testing.assert_array_equal(first.users, second.users)
    np.testing.assert_array_equal(first.chance, second.chance)


def test_only_the_chosen_sources_make_features_but_every_newcomer_is_listed(events):
    result = forecast(task_of(events, ("Guides",)), 90)
    assert len(set(result.chance[~KEEN[result.users]].round(9))) == 1
    assert len(result.users) == len(forecast(task_of(events), 90).users)


def test_an_undated_visit_ends_being_a_newcomer(events):
    user = forecast(task_of(events), 90).users[0]
    undated = pd.concat([events, pd.DataFrame({"user": [user], "domain": "Trips", "day": np.nan})])
    assert user not in forecast(task_of(undated), 90).users


def test_the_curve_and_a_list_match_values_worked_by_hand():
    came = {MODEL: np.array([1, 1, 0, 0], bool), RECENT: np.array([0, 1, 0, 1], bool)}
    test = BackTest(0, np.arange(4), np.full(4, 0.25), came, {})
    assert test.curve[MODEL].tolist() == [0, 0.5, 1, 1, 1]
    assert test.curve[RECENT].tolist() == [0, 0, 0.5, 0.5, 1]
    assert test.found(2).per_1000.tolist() == [1000, 500, 500]
    assert test.found(99).per_1000.tolist() == [500, 500, 500]


def test_a_log_too_short_for_a_back_test_still_gets_a_forecast(events):
    result = forecast(task_of(events), 180)
    assert len(result.users)
    assert result.back_test is None
    assert "no back-test" in result.notes[0]


@pytest.mark.parametrize("horizon", [181, 0, -3, np.nan])
def test_a_horizon_out_of_range_is_told_the_longest(events, horizon):
    with pytest.raises(InputError, match="180 days"):
        forecast(task_of(events), horizon)


def test_a_log_that_cannot_teach_says_why(events):
    with pytest.raises(InputError, match="needs times"):
        forecast(Task(load(events[["user", "domain"]].assign(item="x")), "Trips", ("News",)))
    with pytest.raises(InputError, match="Learning needs 10"):
        forecast(task_of(events[events.user < 40]), 90)
    with pytest.raises(InputError, match="other domains"):
        forecast(task_of(events, ()))
