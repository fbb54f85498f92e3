"""The study's findings in a few sentences, each with a way to its evidence."""

from functools import partial

import streamlit as st

from crossrec_core.analysis.selection import Selection
from crossrec_core.present import findings as present
from crossrec_core.present import overview
from crossrec_core.present.glossary import QUESTIONS
from crossrec_core.present.report import report
from pages._shared import jobs, navigation, sidebar, text, widgets

OPENING, CARD = 108, 300  # pixels held free for the advice, and for a card's answer
# Per card: what it says while at work, and the term that its heading explains.
WORDS = {
    "correlations": ("Relating the domains", "Correlation"),
    "domain_selection": ("Trying the domains", "Verdict"),
    "evaluation": ("Scoring the methods", "Blend"),
    "audience": ("Finding the audience", "Back-test"),
    "kernel_weights": ("Weighing the graphs", "Graph"),
    "recommendations": ("Sampling the lists", "Bestsellers"),
}

scope = sidebar.scope()
request = scope.study, scope.target, scope.sources
lacking = present.lacking(scope.study.log)
asked = [page for page in QUESTIONS if page not in lacking]


def rows_so_far(selection: Selection) -> None:
    widgets.chart(present.selection_summary(selection), "so far")


# Every card has its place from the start, and they are filled one after the other.
with st.container(horizontal=True, gap=None):
    opening = st.container(gap="xsmall")
    st.container(width=1, height=OPENING, border=False).empty()
cards = [card for start in range(0, len(asked), 2) for card in st.columns(len(asked[start : start + 2]), border=True)]
found, waiting = dict(lacking), False
for page, card in zip(asked, cards, strict=True):
    with card, st.container(gap="xsmall"):
        label, term = WORDS[page]
        text.heading(QUESTIONS[page], term)
        so_far = rows_so_far if page == "domain_selection" else None
        body = st.empty()
        with body.container(height=CARD, border=False, gap="xsmall"):
            if waiting:
                text.caption("Not started yet.")
            finding = None if waiting else jobs.attempt(label, present.answer, *request, page, so_far=so_far)
        if finding is None:
            waiting = True
            continue
        found[page] = finding
        with body.container(gap="xsmall"):
            leads = page == present.lead(found)
            text.say(finding.legend if leads else finding.sentence)
            if finding.summary:
                widgets.chart(finding.summary, f"summary:{page}")
            if finding.example is not None:
                widgets.prose_table(finding.example)
            if finding.outlook and not leads:
                text.say(finding.outlook)
            way = "See the evidence" if finding.answered else "Try other settings"
            navigation.link(page, f"{way}: {navigation.PAGES[page][0]}")

with opening:
    lead = present.lead(found)
    text.finding(found[lead].sentence if lead else overview.finding(scope.study.log))
    if lead or waiting:
        text.say(found[lead].outlook if lead else "The advice will stand here once it has been tested.")
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download(
            "Download the report", partial(report, *request), "report.html", type="primary", mime="text/html",
            disabled=waiting,
        )  # fmt: skip
        text.caption("One file that opens offline. Figures in brackets are 95% intervals.")

text.notes(f"{QUESTIONS[page]} Not answered. {finding.sentence}" for page, finding in lacking.items())
text.method("Target", "Newcomer", "Likes", "Gain", "Interval", "Verdict", "Back-test", "Blend")
text.command(scope.study, "report", [*scope.options, "--output", "report.html"])
