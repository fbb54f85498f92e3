"""Each candidate's gain in pictures: by itself, against its correlation and its shared users, and for every target."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from crossrec_core.analysis.selection import Selection
from crossrec_core.present import gains, matrix, theme
from crossrec_core.present.bars import bars
from crossrec_core.present.escape import chart_text
from crossrec_core.present.forest import forest
from crossrec_core.present.selection import in_role

MOST_NAMED = 8  # points; among more, only the best few are named


def gains_chart(selection: Selection, role: str = "source", most: int | None = None) -> go.Figure:
    """A point's `customdata` is its candidate, in a list."""
    rows = in_role(selection, role).iloc[:most].set_index("candidate")
    return forest(rows.assign(label=rows.index), gains.AXIS)


def correlation_chart(selection: Selection, role: str = "source") -> go.Figure:
    rows = in_role(selection, role).dropna(subset=["gain", "correlation"])
    named = set(rows.candidate[: MOST_NAMED if len(rows) <= MOST_NAMED else MOST_NAMED // 2])
    room = 0.2 * (rows.correlation.max() - rows.correlation.min()) + 0.02
    against = {"title": "Held-out correlation", "zeroline": False, "showgrid": False}
    figure = theme.figure(
        320, yaxis={"title": gains.AXIS, "zerolinecolor": theme.NEUTRAL, "gridcolor": theme.FAINT}, showlegend=True,
        xaxis={**against, "range": [rows.correlation.min() - room / 3, rows.correlation.max() + room]},
    )  # fmt: skip
    for verdict, part in rows.groupby("verdict"):
        look = theme.VERDICTS[str(verdict)]
        figure.add_scatter(
            x=part.correlation, name=verdict, mode="markers+text", textposition="top right",
            text=[chart_text(name, 20) if name in named else "" for name in part.candidate], cliponaxis=False,
            marker={"color": look.colour, "symbol": look.symbol, "size": 12},
            **_with_intervals(part, part.candidate.map(chart_text), look.colour),
        )  # fmt: skip
    return figure


def linking_chart(linking: pd.DataFrame, look: theme.Look) -> go.Figure:
    users = linking.shared_users.map("{:,}".format)
    figure = theme.figure(
        300, xaxis={"title": "Shared users (each step doubles them)", "tickvals": linking.index, "ticktext": users},
        yaxis={"title": gains.AXIS, "rangemode": "tozero", "zerolinecolor": theme.NEUTRAL},
    )  # fmt: skip
    return figure.update_xaxes(zeroline=False).add_scatter(
        x=linking.index, mode="lines+markers", marker={"color": look.colour, "symbol": look.symbol, "size": 10},
        **_with_intervals(linking, users + " shared users", look.colour),
    )  # fmt: skip


def reach_chart(selection: Selection, looks: Mapping[str, theme.Look]) -> go.Figure:
    rows = in_role(selection).sort_values("reach", ascending=False, kind="stable")
    figures = [f"{row.reach:,} · {row.verdict}" for row in rows.itertuples()]
    return bars(rows.candidate, rows.reach, figures, [looks[name].colour for name in rows.candidate])


def pairs_chart(pairs: pd.DataFrame, domains: list[str]) -> go.Figure:
    """A row for each target and a column for each source. Only a gain that helps is coloured."""
    labels = pairs.gain.map(gains.points)
    labels = labels.where(pairs.verdict != "unclear", "(" + labels + ")").mask(pairs.gain.isna(), "?")
    hovers = [
        f"<b>{chart_text(row.candidate)} for {chart_text(row.target)}</b>: {row.verdict}<br>"
        + (chart_text(row.remark, 120) if pd.isna(row.gain) else gains.more(row.gain, row.low, row.high))
        for row in pairs.itertuples()
    ]
    shown = 100 * pairs.gain.where(pairs.verdict == "helps")

    def square(cells: object) -> pd.DataFrame:
        table = pairs.assign(cell=cells).pivot(index="target", columns="candidate", values="cell")
        return table.reindex(index=domains, columns=domains)

    figure = matrix.heatmap(square(shown), square(labels), square(hovers), max(shown.fillna(0).max(), 1))
    return figure.update_layout(xaxis_title="Source", yaxis_title="Target", height=figure.layout.height + 30)


def readable(selection: Selection) -> pd.DataFrame:
    """The selection's table in words, under the glossary's terms. Gains are per 100 liked items."""
    table = selection.table
    columns = {
        "Domain": table.candidate,
        **({"Role": table.role} if selection.base else {}),
        "Gain": gains.figures(table),
        "Verdict": table.verdict,
        "Detectable": table.detectable.map(gains.points, na_action="ignore").fillna(""),
        "Correlation": table.correlation.map("{:z.2f}".format, na_action="ignore").fillna(""),
        "Shared users": table.shared_users,
        "Reach": table.reach,
    }
    return pd.DataFrame(columns)


def _with_intervals(rows: pd.DataFrame, names: pd.Series, colour: str) -> dict[str, object]:
    gain = 100 * rows.gain
    return {
        "y": gain, "error_y": theme.interval(gain, 100 * rows.low, 100 * rows.high, colour), "hoverinfo": "text",
        "hovertext": [f"{name}: {figure}" for name, figure in zip(names, gains.figures(rows), strict=True)],
    }  # fmt: skip
