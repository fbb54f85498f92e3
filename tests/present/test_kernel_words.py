"""The graphs' sentences and figures, on results made by hand."""

import pandas as pd
import pytest

from crossrec_core.analysis.kernels import COLUMNS, Kernels
from crossrec_core.models.kernel_fit import LEARNED, MEAN, PLAIN
from crossrec_core.present import kernels as present

IDENTITY = {"side": "user", "graph": "identity", "weight": 0.5, "verdict": "", "measure": "", "protocol": ""}


def graph(name, gain, verdict, side="user", measure="rmse", base=2.0):
    protocol = "newcomers" if side == "user" else "new-items"
    return dict(zip(COLUMNS, (
        side, name, 0.25, gain, gain - 0.02, gain + 0.02, verdict, base, 0.1, 100, measure, protocol,
    ), strict=True))  # fmt: skip


def kernels(*graphs):
    return Kernels(pd.DataFrame([IDENTITY, *graphs], columns=COLUMNS), pd.DataFrame(), ())


def test_the_best_graph_leads_with_its_gain_as_a_share_of_the_error():
    result = kernels(graph("club", 0.05, "helps"), graph("friends", 0.1, "helps"), graph("noise", 0.0, "unclear"))
    assert present.finding(result) == (
        "The graph “friends” helps: for users with no history, it cuts the prediction error by 5.0% (4.0 to 6.0). "
        "“club” helps too. “noise” makes no clear difference."
    )
    assert next(trace for trace in present.gains_chart(result).data if trace.name == "helps").x == (5.0, 2.5)


@pytest.mark.parametrize(("side", "found"), [("user", "liked items"), ("item", "fans")])
def test_recall_counts_likes_for_users_and_fans_for_items(side, found):
    sentence = present.finding(kernels(graph("tags", 0.1, "helps", side, "recall@50", 0.2)))
    assert f"for {side}s with no history, it finds 10.0 more of every 100 {found} (8.0 to 12.0)" in sentence


def test_weight_alone_is_no_praise_and_a_name_on_both_sides_is_told_apart():
    sentence = present.finding(kernels(graph("tags", 0.01, "unclear"), graph("tags", -0.1, "hurts", "item")))
    assert sentence.startswith("No graph clearly improves")
    assert "“tags of items” makes predictions worse" in sentence
    assert "no graph" in present.finding(kernels())


def test_a_gain_lowers_an_error_and_raises_a_recall():
    table = present.tested(kernels(graph("a", 0.1, "helps"), graph("b", 0.1, "helps", measure="recall@50", base=0.2)))
    assert table["with"][1:].tolist() == pytest.approx([1.9, 0.3])


def test_graphs_are_credited_only_with_the_step_from_plain_factorization():
    methods = pd.DataFrame({"method": [MEAN, PLAIN, LEARNED], "value": [2.0, 1.0, 0.98]}).assign(
        gain=0.02, gain_low=0.01, gain_high=0.03, verdict="helps", measure="rmse", protocol="existing"
    )
    assert "cuts the prediction error by 2.0% (1.0 to 3.0)" in present.methods_finding(methods)
    assert "no clear difference" in present.methods_finding(methods.assign(verdict="unclear"))


def test_a_name_stays_text_in_the_charts():
    result = kernels(graph("<a href=x>", 0.1, "helps"))
    for figure in (present.weights_chart(result), present.gains_chart(result)):
        assert not any("<a" in label for label in figure.layout.yaxis.ticktext)


def test_an_end_names_only_what_lies_far_out():
    rows = [
        ("high", "tag", "jazz", 9),
        ("high", "tag", "live", 1),
        ("high", "item", "Blue", 1),
        ("low", "item", "Red", -1),
    ]
    table = present.ends_table(pd.DataFrame(rows, columns=["end", "kind", "name", "value"]))
    assert table.to_numpy().T.tolist() == [["Tags: jazz", "Blue"], ["Red", ""]]
