"""All domains on one map, and an item's nearest items in the others."""

import streamlit as st

from crossrec_core.present import atlas as present
from crossrec_core.present.glossary import GLOSSARY
from crossrec_core.present.lists import untitled
from pages._shared import jobs, navigation, sidebar, text, url, widgets

scope = sidebar.scope_for("common_space", "correlations")
atlas = jobs.run("Building the common space", scope.study.atlas, scope.target, scope.sources)


def show_item(domain: str, item: str) -> None:
    url.put(domain=domain, item=item, user=None)


def show_point(row: int) -> None:
    point = drawn.points.loc[row]
    if point.kind == "user":
        url.put(user=point.id)
    else:
        show_item(point.domain, point.id)


item = atlas.item(url.get("domain"), url.get("item"))
if url.get("item") and (item.domain, item["item"]) != (url.get("domain"), url.get("item")):
    text.notice("That item has no place in this common space, so an example stands in.")
neighbours = jobs.run("Finding the nearest items", atlas.neighbours, item.domain, item["item"], top=3)
text.finding(present.finding(item, neighbours))
picture, detail = st.columns([3, 2], gap="medium")

with detail:
    widgets.item_picker("Find an item", scope.study.log, atlas.domains, show_item)
    if (user := url.get("user")) and user in scope.study.log.users:
        with st.container(border=True):
            text.say(f"You clicked user {user}.")
            navigation.link("recommendations", "See their recommendations", user=user)
    text.heading(f"Nearest to “{item.title}”", "Similarity")
    widgets.excerpt(present.neighbours_table(neighbours), "neighbours", neighbours)
    text.notes([*present.doubts(item, neighbours), *untitled(neighbours)])
    fan = {"view": "visitor", "in": item.domain, "pick": item["item"]}
    navigation.link("recommendations", "See what a fan of this item would be shown", **fan)

with picture:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = url.choice(
            st.segmented_control, "View", list(present.VIEWS), "view", format_func=present.VIEWS.get,
            help="\n\n".join(f"**{term}.** {GLOSSARY[term]}" for term in ("Axis", "PCA", "t-SNE")),
        )  # fmt: skip
        axes, numbers = (1, 2), range(1, max(atlas.axes, 2) + 1)
        if view == "axes":
            across = url.choice(st.selectbox, "Across", numbers, "x", width=75)
            axes = across, url.choice(st.selectbox, "Up", [axis for axis in numbers if axis != across], "y", width=75)
        users = url.switch("Users", "users")
    drawn = jobs.run("Drawing the map", atlas.map, view, axes, users)
    figure = present.map_chart(drawn, scope.looks, item, neighbours)
    caught = widgets.chart(figure, f"map:{hash((atlas, view, axes, users))}", on_click=show_point, lasso=True)
    text.caption(f"{present.coverage(drawn)} Click a mark to follow it, or take the lasso to list several.")
text.notes(atlas.notes)

if caught:
    text.heading(f"Inside the lasso: {len(caught):,}")
    labels = {"title": "Name", "kind": "Kind", "domain": "Domain", "id": "Id", "likes": "Likes"}
    widgets.table(drawn.points.loc[caught].sort_values("likes", ascending=False), "lasso", labels)

text.method("Common space", "Axis", "Similarity", "PCA", "t-SNE", "Embedding", "Fans", how=present.METHOD)
