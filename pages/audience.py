"""Whom should we approach first, and with what?"""

import streamlit as st

from crossrec_core.present import audience as present
from crossrec_core.present import evaluation, lists
from crossrec_core.present.glossary import GLOSSARY, counted
from pages._shared import filters, jobs, navigation, sidebar, text, url, widgets

MOST_OFFERS = 20

scope = sidebar.scope_for("audience")
study, target, sources = scope.study, scope.target, scope.sources

opening = st.container()
cells = st.columns(5, vertical_alignment="bottom")
with cells[4]:
    rules = filters.chosen(scope)
horizon, size = url.whole("horizon", 1, filters.MOST_DAYS), url.whole("size", 1, 10**9)
with opening:
    forecast = jobs.attempt(
        "Finding the audience", study.forecast, target, sources, horizon=horizon,
        active_within=rules.get("active_within"),
    )  # fmt: skip
if forecast:
    size = min(size or present.usual_size(forecast), len(forecast.users))
days = int(forecast.horizon) if forecast and forecast.horizon.is_integer() else horizon
cells[0].number_input(
    "Horizon, days", 1, filters.MOST_DAYS, None, placeholder="Automatic", help=GLOSSARY["Horizon"],
    **url.bound("horizon", days),
)  # fmt: skip
cells[1].number_input("People on the list", 1, 10**9, None, 50, placeholder="Best fifth", **url.bound("size", size))
with cells[2]:
    control = url.number("Control group, %", "control", 0, 99, 10, step=5, help=GLOSSARY["Control group"])
with cells[3]:
    top = url.number("Offers a person", "offers", 1, MOST_OFFERS, 5)
if forecast is None or size is None:
    st.stop()

with opening:
    text.finding(present.finding(forecast, target, size))
if test := forecast.back_test:
    rates, curve = st.columns([2, 3], gap="large")
    with rates:
        widgets.chart(present.found_chart(test, size), "found")
    with curve:
        widgets.chart(present.gains_chart(test, size), "gains")
text.notice(present.CAUSE)
text.notes(present.doubts(forecast))

text.heading("What the offers are worth")
worth = st.container()

text.heading("The campaign")
campaign = jobs.attempt(
    "Choosing the offers", study.campaign, target, sources, horizon=horizon, size=size, control=control / 100, top=top,
    **rules,
)  # fmt: skip
if campaign:
    held_back = int((campaign.table.group == "control").sum())
    text.say(
        f"Of {counted(len(forecast.users), 'newcomer')}, the best {size:,} are listed: {size - held_back:,} to "
        f"contact and {held_back:,} held back as a control group. The downloads add each offer's id and reason."
    )
    if held_back:
        text.notice(present.CONTROL)
    else:
        text.problem("With no control group, nobody will be able to tell what this campaign caused.")
    labels = {"user": "User", "chance": "Chance of a visit", "group": "Group"}
    labels |= {name: name.replace("title_", "Offer ") for name in campaign.table if name.startswith("title_")}
    widgets.table(campaign.table, "campaign", labels, {"chance": "percent"})
    text.notes([lists.finding(campaign.offers, target), *campaign.offers.notes])
    navigation.link("recommendations", "See the first person's history and reasons", user=campaign.table.user[0])
    with worth:
        tested = jobs.attempt("Testing the offers", evaluation.back_tested, study, target, sources, top=top, **rules)
        if tested:
            text.back_test(tested)
        if tested and not isinstance(tested, str):
            text.notes([present.offers_note(tested), *tested.notes])
else:
    worth.caption("This is tested once the offers are chosen.")

text.method("Newcomer", "Horizon", "Chance of a visit", "Control group", "Interval", how=present.METHOD)
options = ["--size", str(size), "--control", f"{control / 100:g}", "--top", str(top)]
options += ["--horizon", str(horizon)] if horizon else []
text.command(study, "audience", [*scope.options, *options, *filters.words(rules)])
