"""What would this person be shown, and why?"""

from typing import Any

import pandas as pd
import streamlit as st

from crossrec_core.analysis.evaluation import usual_methods
from crossrec_core.models.methods import DEFAULT
from crossrec_core.models.trial import population
from crossrec_core.present import lists as present
from crossrec_core.present.glossary import counted
from crossrec_core.study.rehearsal import Rehearsal
from pages._shared import filters, jobs, navigation, sidebar, text, url, visitor, widgets

VIEWS = {"user": "A user from the log", "visitor": "Invent a visitor", "test": "Test on hidden likes"}

scope = sidebar.scope()
study, log, target, sources = scope.study, scope.study.log, scope.target, scope.sources
opening, bar = st.container(), st.container(horizontal=True, vertical_alignment="center")
with bar:
    view = url.choice(
        st.segmented_control, "Who", list(VIEWS), "view", format_func=VIEWS.get, label_visibility="collapsed"
    )
    another = st.container(width="content")
    st.space("stretch")
    rules = filters.chosen(scope)
left, right = st.columns([2, 3], gap="large")

task, seed, days = study.task(target, sources), study.settings.seed, rules.get("active_within")
crowd, people = present.crowd(log, target, seed, days)
user = url.get("user") or ""
if view == "visitor":
    with left:
        picks = visitor.picks(scope)
    ask: Any = study.lists
    whom: dict[str, Any] = {"picks": picks}
else:
    examples = people
    if view == "test":
        testable = population(task, False) if len(population(task, False)) else population(task, True)
        examples = present.sample(log, testable, seed, days)
        if user in log.users and not log[target].activity[log.users.get_loc(user)]:
            with left:
                text.notes([f"User {user} has no like in {target} to hide, so someone else stands in."])
            user = ""
    if not examples:
        text.notice(f"Nobody has enough likes in {target} to hide some for a test.")
        st.stop()
    examples = present.telling(log, examples, sources or [target])
    user = user or examples[0]
    following = examples[(examples.index(user) + 1) % len(examples) if user in examples else 0]
    with left:
        widgets.user_picker("Find a user", log, scope.domains, lambda found: url.put(user=found))
    another.button("Someone else", icon=":material/shuffle:", on_click=url.put, kwargs={"user": following})
    ask, whom = (study.rehearsal, {"user": user}) if view == "test" else (study.lists, {"users": (user,)})

with opening:
    made = jobs.run("Making the list", ask, target=target, sources=sources, **whom, **rules)
    history = study.history(user)
    if isinstance(made, Rehearsal):
        text.finding(present.rehearsal_finding(made, user, target))
        history = present.known_in_test(history, made, target)
    elif view == "visitor":
        count = sum(map(len, picks.values()))
        sentence = f"This visitor is known only by {counted(count, 'pick')}. {present.finding(made, target)}"
        text.finding(sentence if count else "Pick a few items that a visitor likes. Until then, they get bestsellers.")
    else:
        text.finding(f"{present.about(log, user, history, target, sources)} {present.finding(made, target)}")

with left:
    history = history[history.domain.isin(scope.domains)]
    if view != "visitor":
        text.heading("What the test knew of them" if view == "test" else "Their history")
        if len(history):
            widgets.excerpt(present.history_table(history), "history", history)
            text.caption(f"Counted as a like: {log[target].rule}.")
        else:
            text.say("Only their links to others." if view == "test" else "None in the chosen domains.")
    if isinstance(made, Rehearsal):
        with st.expander(f"What was hidden: {counted(len(made.hidden), 'like')}", expanded=history.empty):
            st.dataframe(made.hidden.title.rename("Item"), hide_index=True)

with right:
    others = [name for name in usual_methods(task, "existing") if name != DEFAULT]
    rivals = url.several(
        "Compare with", others, "compare", format_func=present.method_name, placeholder="Other methods"
    )
    tables: dict[str, pd.DataFrame] = {DEFAULT: made.table}
    notes = [] if isinstance(made, Rehearsal) else list(made.notes)
    for method in rivals:
        label = f"Making the list of {method}"
        if other := jobs.attempt(label, ask, target=target, sources=sources, method=method, **whom, **rules):
            tables[method] = other.table
            notes += [] if isinstance(other, Rehearsal) else other.notes
    text.heading(f"The test's list in {target}" if view == "test" else f"Their list in {target}")
    shown = present.side_by_side(tables) if rivals else present.reasons_table(made.table)
    widgets.prose_table(shown, present.HIT if view == "test" else None)
    if view == "test":
        notes.append(f"{present.HIT} marks a hidden like. One person proves nothing: the evaluation tests many.")
    text.notes([*dict.fromkeys(notes), *present.untitled(made.table)])

text.heading(f"How personal are the lists of all {crowd}?")
if sampled := jobs.attempt("Sampling the lists", study.lists, target, sources, users=tuple(people), **rules):
    drawn = f" These people are a random sample of the {crowd}." if len(people) == present.SAMPLE else ""
    text.say(f"{present.finding(sampled, target)}{drawn} Different does not yet mean better.")
    widgets.chart(present.overlap_chart(sampled), "overlap")
navigation.link("evaluation", "See whether these lists beat bestsellers")
if url.switch(f"Make the lists of all {crowd}, to download", "all") and (
    whole := jobs.attempt("Making all lists", study.lists, target, sources, everyone=crowd == "users", **rules)
):
    widgets.table(whole.table, "recommendations", {"user": "User", "rank": "Rank", "title": "Item", "because": "Why"})
    text.notes(whole.notes)

text.method("Newcomer", "Likes", "Bestsellers", how=present.METHOD)
if view == "user":
    text.command(study, "recommend", [*scope.options, "--user", user, *filters.words(rules)])
