"""How related are the domains, and along which tastes?"""

import streamlit as st

from crossrec_core.present import correlation as present
from crossrec_core.present.command import repeated
from crossrec_core.present.glossary import GLOSSARY
from crossrec_core.present.lists import untitled
from pages._shared import jobs, navigation, sidebar, text, url, widgets

scope = sidebar.scope_for("correlations")
study = scope.study
result = jobs.run("Relating the domains", study.correlations, scope.domains)
pairs = present.ranked(result.table, scope.target)
names = sorted({*pairs.domain_a, *pairs.domain_b})

text.finding(present.finding(pairs, scope.target))
overview, detail = st.columns([3, 2], gap="medium")

with detail:
    left, right = st.columns(2)
    first = url.choice(left.selectbox, "Pair", names, "a", pairs.domain_a[0])
    partners = present.ranked(pairs, first).domain_b[: len(names) - 1].tolist()
    second = url.choice(right.selectbox, "with", partners, "b")
    pair = jobs.attempt("Finding the pair's axes", study.pair, first, second)
    if pair:
        text.say(present.pair_finding(pair.correlation))
        widgets.chart(present.spectrum_chart(pair), "spectrum")
        text.notes(present.pair_notes(pair))

with overview:
    explained = "\n\n".join(f"**{label}.** {GLOSSARY[label]}" for label in present.MEASURES.values())
    measure = url.choice(
        st.segmented_control, "Correlation", list(present.MEASURES), "measure", format_func=present.MEASURES.get,
        help=f"{GLOSSARY['Correlation']}\n\n{explained}",
    )  # fmt: skip
    heatmap = present.heatmap(pairs, scope.target, measure, (first, second))
    widgets.chart(heatmap, "heatmap", on_click=lambda cell: url.put(a=cell[0], b=cell[1], axis=None))
    grey = " Grey cells show no clear relation." if measure == "held_out" else ""
    text.caption(f"{GLOSSARY[present.MEASURES[measure]]}{grey} Click a cell to see its pair.")
text.notes(result.notes)

if pair:
    text.heading(f"What {first} and {second} have in common", "Axis")
    axis = url.choice(
        st.segmented_control, "Axis", pair.ends.axis.unique().tolist(), "axis", format_func="Axis {}".format,
        label_visibility="collapsed",
    )  # fmt: skip
    text.say(present.axis_finding(pair, axis))
    widgets.chart(present.ends_chart(pair, axis, scope.looks), "ends")
    text.notes(untitled(pair.ends))

text.heading("Every pair")
widgets.table(
    pairs,
    "correlations",
    {
        "domain_a": "Domain", "domain_b": "With", "remark": "Relation", "held_out": "Held out", "low": "From",
        "high": "To", "in_sample": "In sample", "chance": "Chance", "shared_users": "Shared users",
    },
)  # fmt: skip
navigation.link("domain_selection", f"See which domains improve recommendations in {scope.target}")
text.method("Correlation", "Held out", "In sample", "Chance", "Interval", "Axis", "Embedding", how=present.METHOD)
text.command(study, "correlate", repeated("--domain", scope.domains if scope.picked else ()))
