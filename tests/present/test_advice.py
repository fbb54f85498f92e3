"""The sentences of the domain selection, on hand-made results."""

import numpy as np
import pandas as pd
import pytest

from crossrec_core.analysis.combination import Combination
from crossrec_core.analysis.comparison import Comparison
from crossrec_core.analysis.selection import COLUMNS, Selection
from crossrec_core.present import gains, selection, selection_charts

HELPS = Comparison(0.2, 0.021, 0.012, 0.030, "helps", 0.01, 900)
UNCLEAR = Comparison(0.2, 0.004, -0.003, 0.011, "unclear", 0.013, 300)
BEHIND = Comparison(0.2, -0.02, -0.05, 0.01, "unclear", 0.04, 120)
HURTS = Comparison(0.2, -0.02, -0.03, -0.01, "hurts", 0.01, 300)


def row(name, found=HELPS, **more):
    return {"candidate": name, "role": "source", "shared_users": 900, "reach": 40, **vars(found)} | more


def chosen(rows, combination=None, base=(), candidates=None, correlations=None):
    table = pd.DataFrame(rows, columns=COLUMNS)
    names = candidates or tuple(table.candidate.unique())
    return Selection("DVDs", base, 50, "newcomers", names, table, (), combination, correlations)


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (HELPS, "2.1 more of every 100 liked items in DVDs (1.2 to 3.0)"),
        (HURTS, "2.0 fewer of every 100 liked items in DVDs (1.0 to 3.0)"),
        (UNCLEAR, "0.4 more of every 100 liked items in DVDs (between 0.3 fewer and 1.1 more)"),
    ],
)
def test_a_gain_is_worded_with_its_sign_and_interval(found, words):
    assert gains.more(found.gain, found.low, found.high, "DVDs") == words


def test_a_tiny_figure_does_not_pass_for_zero():
    assert [gains.points(value) for value in (0.0003, -0.0003, -0.000001)] == ["0.03", "−0.03", "0.0"]


@pytest.mark.parametrize(
    ("taste", "held_out", "back_test", "opening"),
    [
        (HELPS, HELPS, HELPS, "Add Music:"),
        (HELPS, HELPS, None, "Add Music:"),
        (HELPS, HELPS, UNCLEAR, "Try Music in a pilot first"),
        (HELPS, HELPS, HURTS, "Hold off on Music"),
        (UNCLEAR, HELPS, BEHIND, "Hold off on Music"),
        (UNCLEAR, HELPS, HELPS, "Adding Music may be worth a trial"),
        (HELPS, UNCLEAR, HELPS, "Adding Music is the best lead, but unproven"),
        (HELPS, HURTS, None, "Adding Music looked best, but did not hold up"),
    ],
)
def test_advice_is_firm_only_when_every_test_agrees(taste, held_out, back_test, opening):
    result = chosen([row("Books"), row("Music", taste)], Combination(("Music",), held_out, back_test))
    sentence = selection.finding(result)
    assert sentence.startswith(opening)
    assert ("gain to expect" in sentence) == (back_test is HELPS and held_out is HELPS)
    assert (gains.more(back_test.gain, back_test.low, back_test.high) if back_test else "no back-test") in sentence


def test_a_back_test_against_recent_bestsellers_says_so():
    result = chosen([row("Music")], Combination(("Music",), HELPS, UNCLEAR, against_trending=True))
    assert "than recent bestsellers" in selection.finding(result)


def test_an_unfinished_selection_says_how_far_it_is_and_advises_nothing():
    sentence = selection.finding(chosen([row("Music")], candidates=("Music", "Books", "Toys")))
    assert sentence.startswith("So far 1 of 3 domains have been tried. Taste in Music finds 2.1 more")


def test_a_helpful_domain_that_was_not_chosen_is_only_a_lead():
    assert "a lead, not yet advice" in selection.finding(chosen([row("Music")], Combination(())))


def test_unclear_names_what_could_be_detected_and_nobody_is_dropped():
    untried = {"candidate": "Toys", "role": "source", "verdict": "unclear", "shared_users": 3, "reach": 1}
    result = chosen([row("Music", UNCLEAR), untried], Combination(()), base=("Books",))
    assert selection.finding(result) == "No domain's taste clearly improves recommendations in DVDs beyond Books."
    detectable, left_out = selection.remarks(result)
    assert "For Music, this log would detect a gain of 1.3 " in detectable
    assert left_out.endswith("Toys.")
    assert selection_charts.gains_chart(result).layout.yaxis2.ticktext[1] == "not tested"


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ([1, 2, 3, 4, 5, 6], "that held: the more correlated one gained more in 15 of 15 pairs"),
        ([6, 5, 4, 3, 2, 1], "the opposite held"),
        ([3, 6, 1, 5, 2, 4], "did not clearly hold"),
        ([1, 3, 2], "2 of 3 pairs. With so few, that shows little"),
        ([1], "no order to test"),
    ],
)
def test_the_hypothesis_holds_only_where_the_order_is_beyond_chance(order, words):
    rows = [row(f"d{place}", gain=gain / 100, correlation=place / 10) for place, gain in enumerate(order)]
    assert words in selection.hypothesis(chosen(rows))


def test_the_papers_tables_have_a_base_for_each_role_and_a_column_for_each_domain():
    rows = [row("Music", recall=0.221), row("Music", role="bridge", base=0.05, recall=0.06)]
    pairs = pd.DataFrame({"candidate": "Music", "domain": ["DVDs", "Books"], "held_out": [0.3, 0.1], "in_sample": 0.6})
    result = chosen(rows, base=("Books",), correlations=pairs)
    assert selection.recall_table(result).recall.tolist() == [0.2, 0.221, 0.05, 0.06]
    assert selection.correlation_table(result).iloc[0].tolist() == ["Music", 0.3, 0.6, 0.1, 0.6]


@pytest.mark.parametrize(("step", "words"), [(HELPS, "still paid"), (UNCLEAR, "no sign")])
def test_more_accounts_are_advised_only_if_the_last_doubling_paid(step, words):
    last = {"step": step.gain, "step_low": step.low, "step_high": step.high, "step_verdict": step.verdict}
    table = pd.DataFrame([{"shared_users": 500, "step_verdict": "helps"}, {"shared_users": 1000, **last}])
    sentence = selection.linking_finding(table, "Music")
    assert words in sentence
    assert "from 500 to 1,000 users" in sentence


def test_the_overview_colours_only_what_helps_in_its_targets_row():
    pairs = pd.DataFrame([row("Music", target="DVDs"), row("DVDs", UNCLEAR, target="Music")])
    coloured = selection_charts.pairs_chart(pairs, ["DVDs", "Music"]).data[1].z
    np.testing.assert_allclose(coloured, [[np.nan, 2.1], [np.nan, np.nan]])
