"""How the domains relate, in sentences and in pictures."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from crossrec_core.analysis.correlation import NO_USERS, STRENGTHS, TOO_FEW, TOP, UNCLEAR, Correlation, Pair
from crossrec_core.present import matrix, theme
from crossrec_core.present.escape import chart_text
from crossrec_core.present.glossary import counted

FOLLOWS_TIME = 0.6
MEASURES = {"held_out": "Held out", "in_sample": "In sample", "chance": "Chance"}
METHOD = (
    f"Each domain is embedded by itself. A pair's figure is the mean of its top {TOP} canonical correlations, from "
    "the shared users who have a like in both. The axes are found on four fifths of them and measured on the rest, "
    "in turn. A pair is called related from three standard errors above zero, which chance rarely gives. "
    "A correlation shows that likes go together, not that combining the two domains improves recommendations."
)


def ranked(table: pd.DataFrame, target: str) -> pd.DataFrame:
    """The target's pairs first, with it as `domain_a`; then by the low end of the interval, so luck does not lead."""
    table, turn = table.copy(), table.domain_b == target
    table.loc[turn, ["domain_a", "domain_b"]] = table.loc[turn, ["domain_b", "domain_a"]].to_numpy()
    table = table.sort_values("low", ascending=False, kind="stable")
    return table.sort_values("domain_a", key=lambda names: names != target, kind="stable", ignore_index=True)


def finding(table: pd.DataFrame, target: str) -> str:
    own = ranked(table, target).loc[lambda pairs: pairs.domain_a == target]
    clear = own.remark.isin(STRENGTHS.values())
    if own.empty:
        return f"{target} is too small to be related to the other domains."
    if not clear.any():
        cause = "shows no clear relation to" if UNCLEAR in set(own.remark) else "shares too few users to compare with"
        return f"{target} {cause} {own.domain_b.iloc[0] if len(own) == 1 else 'any other domain'}."
    best, unclear = own[clear].iloc[0], own.domain_b[~clear]
    sentence = (
        f"Likes in {target} are {'most clearly ' if len(own) > 1 else ''}linked to likes in {best.domain_b}: "
        f"a correlation of {best.held_out:.2f} ({best.low:.2f} to {best.high:.2f})."
    )
    if len(unclear):
        rest = " or ".join(unclear) if len(unclear) <= 2 else f"{len(unclear)} of the {len(own)} other domains"
        sentence += f" The data shows no clear link to {rest}."
    return sentence


def pair_finding(found: Correlation) -> str:
    if found.remark in (NO_USERS, TOO_FEW):
        return f"{found.remark.capitalize()}: {found.shared_users:,}."
    return (
        f"{found.remark.capitalize()}: {found.held_out:.2f} ({found.low:.2f} to {found.high:.2f}), "
        f"from {found.shared_users:,} shared users with usable likes in both."
    )


def pair_notes(pair: Pair) -> list[str]:
    """People who were active in the same years like the items of those years, which can pass for shared taste."""
    dated = pair.spectrum[(pair.spectrum.with_time >= FOLLOWS_TIME) & (pair.spectrum.low > 0)]
    return [
        f"Axis {row.axis} largely follows when people were active (correlation {row.with_time:.2f} with the date of "
        "their likes), so it may reflect the period more than taste."
        for row in dated.itertuples()
    ]


def axis_finding(pair: Pair, axis: int) -> str:
    row = pair.spectrum.iloc[axis - 1]
    if row.low <= 0 or pair.correlation.remark == TOO_FEW:
        return "This axis does not hold up among held-out users, so the items below may be a matter of chance."
    return (
        "People who like the items at one end in one domain lean to the same end in the other "
        f"(held-out correlation {row.held_out:.2f})."
    )


def heatmap(
    table: pd.DataFrame, target: str, measure: str = "held_out", marked: tuple[str, str] | None = None
) -> go.Figure:
    """Held out, only a pair whose interval lies above zero is coloured."""
    table = ranked(table, target)
    names = list(dict.fromkeys(table[["domain_a", "domain_b"]].to_numpy().ravel()))
    shown, labels = table[measure].where(table.shared_users > 1), table[measure].map("{:z.2f}".format)
    if measure == "held_out":
        shown = shown.where(table.remark.isin(STRENGTHS.values()))
        labels = labels.where(shown.notna(), "(" + labels + ")").mask(table.remark == TOO_FEW, "?")
    hovers = [
        f"<b>{chart_text(row.domain_a)} and {chart_text(row.domain_b)}</b>: {row.remark}<br>"
        f"Held out {row.held_out:z.2f} ({row.low:z.2f} to {row.high:z.2f})<br>"
        f"In sample {row.in_sample:.2f}, by chance {row.chance:.2f}<br>{row.shared_users:,} shared users"
        for row in table.itertuples()
    ]

    def square(cells: object) -> pd.DataFrame:
        half = table.assign(cell=cells).pivot(index="domain_a", columns="domain_b", values="cell")
        half = half.reindex(index=names, columns=names).astype(object)
        return half.where(half.notna(), half.T)

    top = max(0.3, shown.fillna(0).max()) if measure == "held_out" else 1.0
    labels = labels.mask(table.shared_users < 2, "–")
    return matrix.heatmap(square(shown), square(labels), square(hovers), top, marked)


def spectrum_chart(pair: Pair) -> go.Figure:
    spectrum = pair.spectrum
    figure = theme.figure(
        270,
        xaxis={"title": "Axis", "dtick": 1, "showgrid": False},
        yaxis={"title": "Correlation", "range": [min(spectrum.low.min(), 0) - 0.02, 1.03]},
        hovermode="x unified",
    )
    figure.add_bar(
        x=spectrum.axis, y=spectrum.held_out, name=MEASURES["held_out"], marker_color=theme.ACCENT,
        error_y=theme.interval(spectrum.held_out, spectrum.low, spectrum.high),
    )  # fmt: skip
    for measure, colour, dash in (("in_sample", theme.ACCENT, "solid"), ("chance", theme.NEUTRAL, "dot")):
        line = {"color": colour, "dash": dash, "width": 1.5}
        figure.add_scatter(x=spectrum.axis, y=spectrum[measure], name=MEASURES[measure], mode="lines", line=line)
    return figure.update_traces(hovertemplate="%{y:.2f}")


def ends_chart(pair: Pair, axis: int, looks: Mapping[str, theme.Look]) -> go.Figure:
    """A row for each domain. The items of one end reach left from the middle, those of the other right."""
    ends = pair.ends[pair.ends.axis == axis]
    rows = ends.groupby(["domain", "end"]).size().max() + 1
    figure = theme.figure(
        52 * rows + 20, barmode="overlay", bargap=0.3, xaxis={"visible": False, "range": [-3.4, 3.4]},
        yaxis={"visible": False, "autorange": "reversed"}, showlegend=False,
    )  # fmt: skip
    for place, (domain, items) in enumerate(ends.groupby("domain")):
        figure.add_annotation(
            x=0, y=place * rows - 1, text=f"<b>{chart_text(domain)}</b>", showarrow=False, font_size=14
        )
        reach = (items.position / items.position.abs().max()).abs().where(items.end == "high", lambda far: -far)
        figure.add_bar(
            x=reach, y=place * rows + items.groupby("end").cumcount(), orientation="h", name=chart_text(domain),
            base=reach.gt(0) * 0.06 - 0.03, marker_color=looks[domain].colour, textposition="outside",
            text=[chart_text(title, 46) for title in items.title], textfont_size=13, constraintext="none",
            hovertext=[f"{chart_text(row.title)}<br>{counted(row.fans, 'fan')}" for row in items.itertuples()],
            hoverinfo="text",
        )  # fmt: skip
    return figure
