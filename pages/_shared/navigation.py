"""The pages, and the ways from one to another. Every link carries the sidebar's choices."""

from pathlib import Path
from typing import Any

import streamlit as st

from crossrec_core.present.escape import markdown
from crossrec_core.present.glossary import QUESTIONS
from pages._shared import url

# Script in pages/ (also its path in the URL): title, Material icon. The first one opens the dashboard.
PAGES = {
    "findings": ("Findings", "insights"),
    "data": ("Data", "database"),
    "correlations": ("Correlations", "grid_on"),
    "domain_selection": ("Domain selection", "checklist"),
    "common_space": ("Common space", "scatter_plot"),
    "kernel_weights": ("Kernel weights", "hub"),
    "recommendations": ("Recommendations", "recommend"),
    "audience": ("Audience", "groups"),
    "evaluation": ("Evaluation", "fact_check"),
}
ASKED = QUESTIONS | {
    "findings": "What should we do?",
    "data": "What does the log hold?",
    "common_space": "Which items share an audience?",
}


def route() -> Any:
    """The page that the URL names. The first answers at the root too."""
    first = next(iter(PAGES))
    pages = {name: _page(name, url_path=name) for name in PAGES}
    root = _page(first, url_path="home", default=True)
    current = st.navigation([root, *pages.values()], position="hidden")
    st.session_state["pages"] = pages | ({} if current.url_path else {first: root})
    return current


def header(title: str) -> None:
    """The page's name, and beside it the question that it answers."""
    page = next(name for name in PAGES if PAGES[name][0] == title)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.title(title, anchor=False, width="content")
        st.markdown(f":gray[{ASKED[page]}]", width="content")


def menu() -> None:
    with st.container(gap="xxsmall"):
        for name, (title, icon) in PAGES.items():
            st.page_link(_routed(name), label=title, icon=f":material/{icon}:", query_params=_state(), width="stretch")


def link(page: str, label: str, **state: url.Value) -> None:
    """A link to a page with a state, such as `link("recommendations", "See their list", user="42")`."""
    if page in PAGES:
        st.page_link(
            _routed(page), label=f":primary[{markdown(label)}]", icon=":material/arrow_forward:",
            query_params=_state(**state),
        )  # fmt: skip


def _page(name: str, **options: Any) -> Any:
    # An icon given here would become the browser tab's, which Streamlit fetches from Google.
    return st.Page(Path(__file__).parents[1] / f"{name}.py", title=PAGES[name][0], **options)


def _routed(name: str) -> Any:
    return st.session_state["pages"][name]


def _state(**state: url.Value) -> dict[str, list[str]]:
    return {key: words for key, value in (url.carried() | state).items() if (words := url.words(value))}
