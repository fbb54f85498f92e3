"""The audience's sentences, on back-tests made by hand."""

import numpy as np
import pytest

from crossrec_core.analysis.audience import MODEL, RECENT, BackTest, Forecast
from crossrec_core.present import audience


def forecast(ours=60, recent=20, expected=100):
    """Of 1,000 newcomers 100 came: `ours` among our best 200, and `recent` among the 200 most active."""
    users = np.arange(1000)
    came = {name: (users < early) | (users >= 900 + early) for name, early in ((MODEL, ours), (RECENT, recent))}
    chance = np.full(1000, expected / 1000)
    return Forecast(users, chance, 30.0, BackTest(0.0, users, chance, came, {}), ())


def test_the_rate_is_per_thousand_people_on_a_list_of_the_chosen_size():
    assert "100 best-ranked newcomers came to Trips within 30 days at a rate of 600 per 1,000" in audience.finding(
        forecast(), "Trips", 100
    )
    assert audience.finding(forecast(), "Trips", None) == audience.finding(forecast(), "Trips", 200)


@pytest.mark.parametrize(("recent", "said"), [(20, "worse (100)"), (55, "about as well (275)"), (90, "better (450)")])
def test_recent_activity_gets_its_due(recent, said):
    assert audience.finding(forecast(recent=recent), "Trips", 200).endswith(f"did {said}.")


def test_a_lead_within_luck_is_not_claimed():
    assert "not clearly more than the 100" in audience.finding(forecast(ours=23), "Trips", 200)
    assert "no more than the 100" in audience.finding(forecast(ours=15), "Trips", 200)
    assert "against 100" in audience.finding(forecast(), "Trips", 200)


def test_a_list_of_everyone_claims_nothing_for_the_ranking():
    assert "100 per 1,000 of all 1,000 newcomers" in audience.finding(forecast(), "Trips", 5000)


def test_an_untested_ranking_says_so():
    untested = Forecast(np.arange(5), np.zeros(5), 7.0, None, ("No back-test.",))
    assert "too few earlier visits to test" in audience.finding(untested, "Trips", 2)
    assert audience.doubts(untested) == ["No back-test."]


def test_chances_that_were_far_off_are_called_so():
    assert "expected 160 first visits and 100 came" in audience.doubts(forecast(expected=160))[0]
    assert "too high" in audience.doubts(forecast(expected=160))[0]
    assert "too low" in audience.doubts(forecast(expected=60))[0]
    assert not audience.doubts(forecast(expected=112))


def test_the_chosen_size_is_marked_on_the_curve():
    mark = audience.gains_chart(forecast().back_test, 200).data[-1]
    assert (mark.x[0], mark.y[0]) == (0.2, 0.6)
