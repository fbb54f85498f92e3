"""The study's findings in a few sentences, each with a way to its evidence."""

from functools import partial

import streamlit as st

from crossrec_core.present import findings as present
from crossrec_core.present import overview
from crossrec_core.present.escape import markdown
from crossrec_core.present.report import report
from pages._shared import jobs, navigation, sidebar, text, widgets

scope = sidebar.scope()
request = scope.study, scope.target, scope.sources
opening, working, board = st.container(gap="xsmall"), st.container(), st.container()

found = {}
with working:
    for page in present.QUICKEST_FIRST:
        if not (finding := jobs.attempt(present.QUESTIONS[page], present.answer, *request, page)):
            break
        found[page] = finding

with opening:
    if lead := present.lead(found):
        text.finding(found[lead].sentence)
        text.say(found[lead].outlook)
    else:
        text.finding(overview.finding(scope.study.log))
    if len(found) == len(present.QUESTIONS):
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.download(
                "Download the report", partial(report, *request), "report.html", type="primary", mime="text/html"
            )
            text.caption(overview.finding(scope.study.log) if lead else "One file that opens offline.")

answered = [page for page in present.QUESTIONS if page in found and found[page].answered]
for start in range(0, len(answered), 2):
    pair = answered[start : start + 2]
    for page, card in zip(pair, board.columns(len(pair), border=True), strict=True):
        with card, st.container(gap="xsmall"):
            finding = found[page]
            text.heading(present.QUESTIONS[page])
            text.say(finding.legend if page == lead else finding.sentence)
            if finding.outlook and page != lead:
                text.say(finding.outlook)
            if finding.summary:
                widgets.chart(finding.summary, f"summary:{page}")
            navigation.link(page, f"See the evidence: {navigation.PAGES[page][0]}")

for page, finding in found.items():
    if not finding.answered:
        st.caption(f"**{present.QUESTIONS[page]}** Not answered. {markdown(finding.sentence)}")
text.method("Target", "Newcomer", "Likes", "Gain", "Interval", "Verdict", "Back-test", "Method")
text.command(scope.study, "report", [*scope.options, "--output", "report.html"])
