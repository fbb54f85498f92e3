"""Which domains should we combine, and how sure is that?"""

from functools import partial

import pandas as pd
import streamlit as st

from crossrec_core.analysis.selection import Selection
from crossrec_core.present import selection as present
from crossrec_core.present import selection_charts as charts
from crossrec_core.present.command import repeated
from crossrec_core.present.escape import markdown
from crossrec_core.present.gains import figures, listed
from crossrec_core.present.glossary import GLOSSARY
from pages._shared import filters, jobs, navigation, sidebar, text, url, widgets

VIEWS = {
    "correlation": "Does correlation tell?", "linking": "Would more accounts pay?", "reach": "Reach",
    "paper": "The paper's tables", "pairs": "Try every target",
}  # fmt: skip
ROLES = {"source": "Each domain as a source", "bridge": "Each domain as a bridge"}

scope = sidebar.scope_for("domain_selection")
study, target = scope.study, scope.target
others = [name for name in study.log.domains if name != target]

opening, body = st.container(gap="xsmall"), st.container()
left, right = body.columns([5, 3], gap="large")
with right:
    in_use = url.several("Already in use", others, "base", placeholder="No other domain", help=GLOSSARY["Base"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        top, rules = filters.length(), filters.chosen(scope)
base = tuple(sorted(in_use))


def verdicts(selection: Selection) -> None:
    """The advice and the forest plots, of a finished selection or of one under way."""
    with opening:
        text.finding(present.advice(selection))
        text.say(present.expectation(selection))
    with left:
        for role in selection.table.role.unique():
            text.heading(ROLES[role], role.capitalize())
            widgets.chart(charts.gains_chart(selection, role), f"forest:{role}", lambda row: url.put(candidate=row[0]))
        if "bridge" in set(selection.table.role):
            text.caption(f"Bridge: {GLOSSARY['Bridge']} Its gain is over the cosine method, not the blend.")
        text.notes([present.TWO_GAINS, *present.limits(selection), *selection.notes])


def pairs(table: pd.DataFrame) -> None:
    heatmap = charts.pairs_chart(table, list(study.log.domains))
    widgets.chart(heatmap, "pairs", lambda cell: url.put(target=cell[0], candidate=cell[1], base=None, source=None))
    text.caption(f"{present.ALL_PAIRS}{' The filters do not apply here.' if rules else ''} Click a cell to open it.")


with opening:
    result = jobs.attempt("Trying the domains", study.selection, target, base, top=top, **rules, so_far=verdicts)
if result:
    verdicts(result)
    with right:
        if result.combination and result.combination.added:
            chosen = tuple(sorted((*base, *result.combination.added)))
            used = chosen == scope.picked
            label = markdown(f"The sidebar now has {listed(chosen)}" if used else f"Use {listed(chosen)} on all pages")
            st.button(
                label,
                on_click=partial(url.put, source=chosen),
                icon=":material/done_all:",
                disabled=used,
                width="stretch",
            )
        with st.container(border=True):
            name = url.choice(st.selectbox, "A closer look at", present.in_role(result).candidate.tolist(), "candidate")
            text.say(present.candidate_finding(result, name))
            navigation.link("evaluation", f"Evaluate with {name}", source=[*base, name], top=top)

view = url.choice(
    st.segmented_control, "More", list(VIEWS), "view", format_func=VIEWS.get, label_visibility="collapsed"
)
if view == "pairs":
    if (table := jobs.attempt("Trying every target", study.gains, top, so_far=pairs)) is not None:
        pairs(table)
        worded = {"Target": table.target, "Source": table.candidate, "Gain": figures(table), "Verdict": table.verdict}
        widgets.table(pd.DataFrame(worded), "gains", exact=table)
elif result is None:
    text.caption("This needs a finished selection.")
elif view == "correlation":
    text.say(present.hypothesis(result))
    if roles := result.table.dropna(subset=["gain", "correlation"]).role.unique().tolist():
        for role, column in zip(roles, st.columns(len(roles), gap="large"), strict=True):
            with column:
                if len(roles) > 1:
                    text.caption(ROLES[role])
                widgets.chart(charts.correlation_chart(result, role), f"correlation:{role}")
elif view == "linking":
    if pd.isna(present.in_role(result).set_index("candidate").gain[name]):
        text.say(present.candidate_finding(result, name))
    elif (linking := jobs.attempt("Unlinking", study.linking, name, target, base, top=top, **rules)) is not None:
        text.say(present.linking_finding(linking, name))
        widgets.chart(charts.linking_chart(linking, scope.looks[name]), "linking")
        text.caption("The same people are tested each time. Choose another domain above, under “A closer look at”.")
elif view == "reach":
    text.say(f"People with a like in each domain who have not yet used {target}. One person can count in several.")
    widgets.chart(charts.reach_chart(result, scope.looks), "reach")
else:
    recalls, correlations = present.recall_table(result), present.correlation_table(result)
    worded = {"Added": recalls.added, "Role": recalls.role, "Recall": figures(recalls, "recall")}
    text.heading(f"Recall in lists of {result.top}, with each domain added", "Recall")
    widgets.table(pd.DataFrame(worded), "recall", exact=recalls)
    text.heading("Correlation with the target and the base", "Correlation")
    widgets.table(correlations, "correlation", {name: name for name in correlations} | {"candidate": "Domain"})

if result:
    text.heading("Every verdict", "Verdict")
    widgets.table(charts.readable(result), "selection", exact=result.table)
text.method("Base", "Source", "Bridge", "Gain", "Verdict", "Detectable", "Reach", "Back-test", how=present.METHOD)
options = ["--target", target, *repeated("--source", base), "--top", str(top)]
text.command(study, "select", [*options, *filters.words(rules)])
