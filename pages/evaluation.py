"""Which method should we use, and what is it worth against bestsellers?"""

from datetime import date

import streamlit as st

from crossrec_core.analysis.protocols import usual_protocol
from crossrec_core.models.methods import DEFAULT
from crossrec_core.present import evaluation as present
from crossrec_core.present import evaluation_charts as charts
from crossrec_core.present.glossary import GLOSSARY
from crossrec_core.present.lists import method_name
from pages._shared import filters, jobs, navigation, sidebar, text, url, widgets

scope = sidebar.scope()
study, target, sources = scope.study, scope.target, scope.sources
opening, bar = st.container(gap="xsmall"), st.container(horizontal=True, vertical_alignment="bottom")

with bar:
    choices = st.container(horizontal=True)
    rules = filters.chosen(scope)
with choices:
    usual = usual_protocol(study.task(target, sources, "repeats" in rules), dated=False)
    protocol = url.choice(
        st.segmented_control, "Test", list(present.PROTOCOLS), "protocol", usual, format_func=present.PROTOCOLS.get,
        help=GLOSSARY["Protocol"],
    )  # fmt: skip
    top = filters.length()
    cutoff = url.day("cutoff") if protocol == "later" else None
    if protocol == "later":
        st.date_input(
            "Cutoff", None, date.min, date.max, help="Leave it empty to pool three dates.", width=160,
            **url.bound("cutoff", cutoff),
        )  # fmt: skip

with opening:
    day = cutoff and cutoff.isoformat()
    result = jobs.attempt(
        "Scoring the methods", study.evaluation, target, sources, protocol=protocol, cutoff=day, top=top, **rules
    )
    headline = st.empty()
    # The back-test fits one method only, so on a large log it is the first to answer.
    back_test = None if protocol == "later" else jobs.attempt(
        "Back-testing", present.back_tested, study, target, sources, existing=protocol == "existing", top=top,
        method=result.leader if result else DEFAULT, **rules,
    )  # fmt: skip
    if back_test:
        text.back_test(back_test)
if result is None:
    st.stop()
with headline:
    text.finding(present.finding(result, back_test))

for group in result.groups:
    if len(result.groups) > 1:
        text.heading(present.GROUPS[group].capitalize())
    widgets.chart(charts.gains_chart(result, group), f"gains:{group}")
text.caption(GLOSSARY["Method"])
text.notes(present.notes(result, back_test, sources))

group = next(iter(result.groups))
if len(result.groups) > 1:
    group = url.choice(
        st.segmented_control,
        "Details for",
        list(result.groups),
        "group",
        format_func=lambda name: present.GROUPS[name].capitalize(),
    )
table = result.groups[group]
left, right = st.columns([3, 2], gap="large")
with left:
    text.heading("By how much is known of a person", "Recall")
    if result.by_activity.empty or result.by_activity.likes[result.by_activity.group == group].nunique() < 2:
        text.caption("The people tested are too few, or too alike, to be told apart by activity.")
    else:
        rivals = [name for name in table.method if name != result.baseline]
        method = url.choice(
            st.selectbox, "Method", rivals, "method", format_func=method_name, label_visibility="collapsed", width=220
        )
        widgets.chart(charts.activity_chart(result, group, method), "activity")
with right:
    text.heading("How much of the catalogue is shown", "Coverage")
    widgets.chart(charts.variety_chart(result, group), "variety")
    text.caption(f"Novelty: {GLOSSARY['Novelty']}")

text.heading("Every figure", "Method")
widgets.table(charts.readable(table), "evaluation", exact=table)
navigation.link("recommendations", "See what a person would be shown")
text.method(
    "Method", "Protocol", "Recall", "Gain", "Verdict", "Reweighted", "NDCG", "Coverage", "Novelty", how=present.METHOD
)
options = ["--protocol", protocol, *(["--cutoff", day] if day else []), "--top", str(top)]
text.command(study, "evaluate", [*scope.options, *options, *filters.words(rules)])
