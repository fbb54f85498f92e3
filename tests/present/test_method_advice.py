"""The sentences of the evaluation, on hand-made results."""

import pandas as pd
import pytest

from crossrec_core.analysis.evaluation import Evaluation
from crossrec_core.present import evaluation


def table(**gains):
    """Bestsellers find 20 of 100, and every gain is known to within one point."""
    rows = [{"method": "popular", "recall": 0.2}]
    for method, gain in gains.items():
        verdict = "unclear" if abs(gain) <= 0.01 else "helps" if gain > 0 else "hurts"
        figures = {"gain": gain, "gain_low": gain - 0.01, "gain_high": gain + 0.01, "verdict": verdict}
        rows.append({"method": method, "recall": 0.2 + gain, **figures})
    return pd.DataFrame(rows).assign(users=300).sort_values("recall", ascending=False, ignore_index=True)


def scored(protocol="newcomers", **groups):
    return Evaluation("DVDs", protocol, 50, "popular", groups, pd.DataFrame(), ())


def test_the_finding_names_the_best_method_and_its_gain():
    assert evaluation.finding(scored(newcomers=table(blend=0.03, kernel=0.05, cosine=-0.1))) == (
        "For newcomers, use the kernel method: it finds 5.0 more of every 100 liked items in DVDs (4.0 to 6.0) than "
        "bestsellers, 25.0 against 20.0 in lists of 50."
    )


def test_a_lead_within_the_interval_is_no_advice():
    assert "no method clearly beats bestsellers" in evaluation.finding(scored(newcomers=table(blend=0.005)))


def test_a_back_test_reports_both_groups():
    sentence = evaluation.finding(scored("later", newcomers=table(blend=0.005), existing=table(blend=0.04)))
    assert "For newcomers, no method" in sentence
    assert "For existing users, use the blend" in sentence


@pytest.mark.parametrize(
    ("gain", "opening"), [(0.04, "The gain to expect"), (0.005, "Do not count on a gain"), (-0.04, "Expect a loss")]
)
def test_only_a_clear_back_test_is_a_gain_to_expect(gain, opening):
    sentence = evaluation.expectation(scored("later", newcomers=table(blend=gain, trending=-0.05)))
    assert sentence.startswith(opening)
    assert "Recent bestsellers" not in sentence


@pytest.mark.parametrize(("trending", "words"), [(0.06, "better: 26.0 found of every 100"), (0.03, "gain 3.0")])
def test_what_recent_bestsellers_achieve_is_not_left_to_the_blend(trending, words):
    back_test = scored("later", newcomers=table(blend=0.04, trending=trending))
    sentence = evaluation.expectation(back_test)
    assert ("use the blend" in evaluation.finding(scored(newcomers=table(blend=0.1)), back_test)) == (trending < 0.04)
    assert "the blend found 4.0 more" in sentence
    assert words in sentence


def test_recent_bestsellers_that_fail_their_own_back_test_are_not_passed_over():
    assert evaluation.expectation(scored("later", newcomers=table(trending=-0.03))).startswith("Expect a loss")
