"""The common space, in sentences and as a map."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crossrec_core.present import theme
from crossrec_core.present.escape import chart_text
from crossrec_core.present.glossary import counted
from crossrec_core.study.atlas import Map

VIEWS = {"axes": "Axes", "pca": "PCA", "tsne": "t-SNE"}
METHOD = (
    "Each domain is embedded by itself, and multi-set canonical correlation analysis turns the embeddings into one "
    "space, using the users whom each pair of domains shares. Pairs with few shared users count for less. A user "
    "stands at the mean of their likes. Neighbours are found along all axes, of which the map shows two, and among "
    "items with at least three fans."
)
_RINGED = 9


def finding(item: pd.Series, neighbours: pd.DataFrame) -> str:
    nearest = neighbours.iloc[0]
    if not nearest.related:
        return f"{item.domain} shows no clear relation to the other domains, so nearness to its items means little."
    return (
        f"Items with a similar audience lie close together. Outside {item.domain}, the nearest to “{item.title}” "
        f"is “{nearest.title}” in {nearest.domain}."
    )


def doubts(item: pd.Series, neighbours: pd.DataFrame) -> list[str]:
    """Names the domains whose nearest items are not to be trusted."""
    names = neighbours.domain[~neighbours.related].unique()
    if not len(names):
        return []
    which = " and ".join(names) if len(names) <= 2 else f"the last {len(names)} domains of the whole table"
    return [f"The items in {which} may be chance: no clear relation to {item.domain} shows in the data."]


def neighbours_table(neighbours: pd.DataFrame) -> pd.DataFrame:
    similarity = neighbours.similarity.map("{:z.2f}".format)
    return pd.DataFrame({"Item": neighbours.title, "Domain": neighbours.domain, "Similarity": similarity})


def coverage(drawn: Map) -> str:
    """Which points the map holds."""
    items, users = (int((drawn.points.kind == kind).sum()) for kind in ("item", "user"))
    words = f"All {items:,} items that have a place"
    if items < drawn.items:
        words = f"The most liked items of every domain, {items:,} of {drawn.items:,} (the search covers all)"
    if 0 < users < drawn.users:
        words += f", and a random {users:,} of {drawn.users:,} users"
    elif users:
        words += f", and all {users:,} users"
    framed = drawn.points.x.between(*_frame(drawn.points.x)) & drawn.points.y.between(*_frame(drawn.points.y))
    if outside := int((~framed).sum()):
        words += f"; zoom out for {counted(outside, 'far outlier')}"
    return f"{words}. Larger marks have more fans."


def map_chart(drawn: Map, looks: Mapping[str, theme.Look], item: pd.Series, neighbours: pd.DataFrame) -> go.Figure:
    """A point's `customdata` is its row in `drawn.points`. `item` is named and its neighbours are ringed."""
    points = drawn.points
    by_domain = dict(tuple(points[points.kind == "item"].groupby("domain")))
    domains = [name for name in looks if name in by_domain]
    titles = [f"Axis {axis}" if drawn.method == "axes" else None for axis in drawn.axes]
    x, y = ({"title": title, "showticklabels": False, "showgrid": False} for title in titles)
    figure = theme.figure(
        460, xaxis=x, yaxis=y, dragmode="pan", hovermode="closest",
        legend={"orientation": "v", "x": 1, "yanchor": "top", "itemsizing": "constant", "font_size": 11},
        margin_t=30, uirevision="map",  # room for the tools; a click keeps the zoom
    )  # fmt: skip
    figure.update_xaxes(fixedrange=False, zeroline=False, range=_frame(points.x))
    figure.update_yaxes(fixedrange=False, zeroline=False, range=_frame(points.y))
    opacity = 0.35 if (points.kind == "user").any() else 0.7  # items step back behind users
    most = points.likes[points.kind == "item"].max()
    for name in domains:
        items, label = by_domain[name], chart_text(name, 22)
        named = zip(items.title.tolist(), items.likes.tolist(), strict=True)
        hovers = [f"{chart_text(title)}<br>{label} · {counted(fans, 'fan')}" for title, fans in named]
        sizes = (3.5 + 11 * np.sqrt(items.likes / most)).to_numpy(np.float32)
        look = {"color": looks[name].colour, "symbol": looks[name].symbol}
        _add(figure, items, label, hovers, {**look, "size": sizes, "opacity": opacity, "line_width": 0})
    if len(users := points[points.kind == "user"]):
        hovers = [f"User {chart_text(row.id)}<br>{counted(row.likes, 'like')}" for row in users.itertuples()]
        _add(figure, users, "Users", hovers, {"color": theme.NEUTRAL, "size": 4, "opacity": 0.9})
    near = points.merge(neighbours[neighbours.related].head(_RINGED)[["domain", "item"]].rename(columns={"item": "id"}))
    figure.add_scattergl(
        x=near.x, y=near.y, mode="markers", name="Nearest", hoverinfo="skip", showlegend=len(near) > 0,
        marker={"symbol": "circle-open", "size": 17, "color": theme.NEUTRAL, "line_width": 2},
    )  # fmt: skip
    for row in points[(points.domain == item.domain) & (points.id == item["item"])].itertuples():
        figure.add_annotation(
            x=row.x, y=row.y, text=chart_text(row.title, 32), ax=0, ay=-40 if row.y > 0 else 40, arrowhead=0,
            arrowcolor=theme.NEUTRAL, arrowwidth=2, bgcolor=theme.INK, font_color="white", borderpad=4,
        )  # fmt: skip
    return figure


def _frame(places: pd.Series) -> tuple[float, float]:
    """An axis's range: all points, but for those so far out that they would squeeze the rest into a corner."""
    low, high = places.quantile([0.005, 0.995])
    span = high - low or 1.0
    return max(places.min(), low - span / 2) - span / 20, min(places.max(), high + span / 2) + span / 20


def _add(figure: go.Figure, points: pd.DataFrame, name: str, hovers: list[str], marker: dict[str, object]) -> None:
    figure.add_scattergl(
        x=points.x.to_numpy(), y=points.y.to_numpy(), name=name, mode="markers", marker=marker,
        hovertext=np.array(hovers, object), hoverinfo="text", customdata=points.index.tolist(),
        unselected_marker_opacity=0.3,
    )  # fmt: skip
