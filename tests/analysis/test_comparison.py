import numpy as np
import pytest
from scipy import stats

from crossrec_core.analysis.comparison import compare, interval

BASE = np.linspace(0.1, 0.9, 40)
STEP = np.tile([0.0, 0.2], 20)


def test_a_comparison_by_hand():
    found = compare(BASE + STEP, BASE)
    half = 2.0227 * 0.1 / np.sqrt(39)
    assert (found.base, found.gain, found.low, found.high) == pytest.approx((0.5, 0.1, 0.1 - half, 0.1 + half), 1e-4)
    assert (found.verdict, found.users) == ("helps", 40)
    assert compare(BASE, BASE + STEP).verdict == "hurts"


def test_rivals_widen_the_interval_by_bonferronis_rule():
    found = compare(BASE + STEP, BASE, rivals=10)
    assert (found.low, found.high) == pytest.approx(
        tuple(stats.ttest_rel(BASE + STEP, BASE).confidence_interval(0.995))
    )


def test_a_sure_gain_below_a_hundredth_of_the_base_is_unclear():
    assert compare(BASE + 0.004, BASE).verdict == "unclear"
    assert compare(BASE + 0.006, BASE).verdict == "helps"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("users", [0, 1, 2, 19])
def test_a_handful_of_users_gives_no_verdict(users):
    assert compare(BASE[:users] + 0.5, BASE[:users]).verdict == "unclear"


def test_weights_move_the_mean():
    assert interval(np.array([0.0, 1.0]), np.array([1.0, 3.0]))[0] == 0.75


def recalls(rng, chance):
    return rng.binomial(4, chance, 200) / 4


def test_at_most_one_study_in_twenty_gives_any_of_five_equal_rivals_a_verdict():
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(1000):
        base = recalls(rng, 0.2)
        wrong += any(compare(recalls(rng, 0.2), base, rivals=5).verdict != "unclear" for _ in range(5))
    assert 20 <= wrong <= 60


def test_a_gain_of_the_detectable_size_is_found_four_times_in_five():
    rng = np.random.default_rng(0)
    size = np.mean([compare(recalls(rng, 0.4), recalls(rng, 0.4)).detectable for _ in range(20)])
    found = [compare(recalls(rng, 0.4 + size), recalls(rng, 0.4)).verdict == "helps" for _ in range(1000)]
    assert np.mean(found) == pytest.approx(0.8, abs=0.05)
