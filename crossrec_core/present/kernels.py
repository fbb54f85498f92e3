"""What each graph is worth, in sentences and in pictures."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from crossrec_core.analysis.kernels import Kernels
from crossrec_core.data.attach import UNMATCHED
from crossrec_core.data.log import Log
from crossrec_core.models.kernel_fit import BIASES, LEARNED, MEAN, PLAIN, UNIFORM
from crossrec_core.present import gains, theme
from crossrec_core.present.bars import bars
from crossrec_core.present.forest import forest

END = 8  # items or tags shown at each end of an eigenvector
LEAST_SHARE = 0.005  # of the blend, to get a bar
NO_GRAPH = "no graph"  # the identity, on a page
METHOD = (
    "A factorization predicts the target's ratings, counts or likes, and learns from the data how far linked users, "
    "and linked items, resemble each other. A graph's gain is what the same model loses when it is refitted without "
    "that graph, measured on hidden events. A graph that does not help these predictions may still help lists. The "
    "model is Koyejo and Ghosh's; the optimiser is our reconstruction."
)
WHOM = {
    "newcomers": "for users with no history",
    "new-items": "for items with no history",
    "existing": "for existing users",
    "later": "in the back-test",
}
METHODS = {
    MEAN: "One average for all",
    BIASES: "User and item averages",
    PLAIN: "Tastes, without graphs",
    UNIFORM: "Graphs, equal weights",
    LEARNED: "Graphs, learned weights",
}


def graphs(kernels: Kernels) -> pd.DataFrame:
    """The graphs' rows, the best first, with a `label` that tells apart a name that stands on both sides."""
    rows = kernels.table[kernels.table.protocol != ""]
    rows = rows.assign(share=rows.gain / rows.base).sort_values("share", ascending=False, kind="stable")
    twice = rows.graph.duplicated(keep=False)
    return rows.assign(label=rows.graph.mask(twice, rows.graph + " of " + rows.side + "s"))


def finding(kernels: Kernels) -> str:
    rows = graphs(kernels)
    if rows.empty:
        return "The log has no graph, so there is nothing to weigh."
    helps, hurts, unclear = (rows[rows.verdict == verdict] for verdict in ("helps", "hurts", "unclear"))
    whom = WHOM[rows.protocol.iloc[0]] if rows.protocol.nunique() == 1 else "where there is no history"
    if helps.empty:
        sentences = [f"No graph clearly improves the predictions {whom}."]
    else:
        best = next(helps.itertuples())
        sentences = [f"The graph “{best.label}” helps: {WHOM[best.protocol]}, it {_effect(best)}."]
    for part, one, several in (
        (helps[1:], "helps too", "help too"),
        (hurts, f"makes predictions worse {whom}", f"make predictions worse {whom}"),
        (unclear if len(helps) else unclear[:0], "makes no clear difference", "make no clear difference"),
    ):
        if len(part):
            sentences.append(f"{gains.listed('“' + part.label + '”')} {one if len(part) == 1 else several}.")
    return " ".join(sentences)


def tested(kernels: Kernels) -> pd.DataFrame:
    """The table, with each graph's figure `with` it (`base` is the one without), and the test in words."""
    table = kernels.table
    return table.assign(
        **{"with": table.base + table.gain.where(table.measure != "rmse", -table.gain)},
        test=[f"{measure(row.measure)} {WHOM[row.protocol]}" if row.protocol else "" for row in table.itertuples()],
    )


def how_tested(kernels: Kernels) -> str:
    whom = graphs(kernels).groupby("protocol", sort=False).label.agg(gains.listed)
    tests = "; ".join(f"{names} {WHOM[str(protocol)]}" for protocol, names in whom.items())
    return (
        f"Each graph is tested against the same model without it: {tests}. Lines are 95% intervals. "
        "A difference too small to matter counts as unclear."
    )


def ends_table(ends: pd.DataFrame) -> pd.DataFrame:
    """A column for each end of an eigenvector: its first tags, if the graph has any, then its first items."""
    reach, columns = ends.value.abs(), {}
    ends = ends[reach >= reach.groupby([ends.end, ends.kind]).transform("max") / 4]  # the rest lie near the middle
    for end, heading in (("high", "One end"), ("low", "The other end")):
        tags, items = (ends.name[(ends.end == end) & (ends.kind == kind)].head(END) for kind in ("tag", "item"))
        columns[heading] = pd.Series([f"Tags: {', '.join(tags)}"] * bool(len(tags)) + items.tolist(), dtype=str)
    return pd.DataFrame(columns).dropna(axis="columns", how="all").fillna("")


def weights_chart(kernels: Kernels) -> go.Figure:
    """A bar for the identity and for each graph, users above items."""
    table, own = kernels.table, kernels.table.protocol == ""
    return _shares(table.side.str.capitalize() + "s · " + table.graph.mask(own, NO_GRAPH), table.weight, own)


def gains_chart(kernels: Kernels) -> go.Figure:
    """Each graph's gain. An error's is a share of the error without the graph, so that all are on one scale."""
    rows = graphs(kernels)
    if (rows.measure == "rmse").all():
        shares = {name: rows[name] / rows.base for name in ("gain", "low", "high")}
        return forest(rows.assign(**shares), "Error cut by the graph, %")
    return forest(rows)


def eigenvector_chart(rows: pd.DataFrame, chosen: int) -> go.Figure:
    """One graph's weights, the smoothest eigenvector first. They are numbered from 1; a click gives the number."""
    numbers = (rows["index"] + 1).tolist()
    figure = theme.figure(
        300, xaxis={"title": "Pattern, from the broadest to the finest", "showgrid": False}, dragmode=False,
        yaxis={"title": "Weight", "tickformat": ".2~%"}, showlegend=False,
    )  # fmt: skip
    return figure.add_bar(
        x=numbers, y=rows.weight.tolist(), customdata=[[number] for number in numbers],
        marker_color=[theme.ACCENT if number == chosen else theme.NEUTRAL for number in numbers],
        hovertemplate="Pattern %{x}: %{y:.2%}<extra></extra>", unselected_marker_opacity=1,
    )  # fmt: skip


def methods_finding(methods: pd.DataFrame) -> str:
    """What the graphs add: the step from plain factorization to learned weights, and not that from a cruder method."""
    rows = methods.set_index("method")
    row = rows.assign(base=rows.value[PLAIN], low=rows.gain_low, high=rows.gain_high).loc[LEARNED]
    opening = f"{WHOM[row.protocol].capitalize()}, adding the graphs with learned weights"
    if row.verdict == "unclear":
        return f"{opening} makes no clear difference to the same model without them."
    return f"{opening} {_effect(row)}, against the same model without them."


def methods_chart(methods: pd.DataFrame) -> go.Figure:
    rows = methods.assign(label=methods.method.map(METHODS), gain=methods.value, verdict="")
    if methods.measure[0] == "rmse":
        return forest(rows, "Typical error (RMSE): less is better", 1, 3)
    return forest(rows, "Found of every 100 likes: more is better")


def shares_note(shares: pd.DataFrame) -> str:
    note = "The shares cannot be compared with the weights above, and a share is not a gain."
    if len(rest := shares.signal[shares.share < LEAST_SHARE]):
        note += f" Next to no share of their own: {gains.listed(rest, 8)}."
    return note


def shares_chart(shares: pd.DataFrame) -> go.Figure:
    shares = shares[shares.share >= LEAST_SHARE]
    return _shares(shares.signal, shares.share, shares.signal.str.startswith("Bestsellers"))


def counts(log: Log) -> pd.DataFrame:
    """What reading found in each graph, the unmatched ids first."""
    table = pd.DataFrame([{"graph": one.name, "side": one.side, UNMATCHED: None, **one.counts} for one in log.graphs])
    return table.astype(dict.fromkeys(table.columns[2:], "Int64"))


def measure(name: str) -> str:
    return "RMSE" if name == "rmse" else name.capitalize()


def _effect(row: Any) -> str:
    if row.measure == "rmse":
        low, high = sorted((abs(row.low / row.base), abs(row.high / row.base)))
        change = f"{gains.points(abs(row.gain / row.base))}% ({gains.span(low, high)})"
        return f"{'cuts' if row.gain > 0 else 'raises'} the prediction error by {change}"
    amount, _, ends = gains.more(row.gain, row.low, row.high).partition(" (")
    return f"finds {amount} of every 100 {'fans' if row.protocol == 'new-items' else 'liked items'} ({ends}"


def _shares(labels: pd.Series, shares: pd.Series, grey: pd.Series) -> go.Figure:
    return bars(labels, shares, shares.map("{:z.0%}".format), grey.map({True: theme.NEUTRAL, False: theme.ACCENT}))
