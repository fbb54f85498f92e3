"""An invented visitor, known by a few picked items that the URL keeps."""

import streamlit as st

from crossrec_core.present.escape import markdown
from crossrec_core.study.search import find_items
from pages._shared import text, url, widgets
from pages._shared.sidebar import Scope

SUGGESTED = 6


def picks(scope: Scope) -> dict[str, list[str]]:
    """Draw the search, the picks and some suggestions, and give the picked ids per domain."""
    log = scope.study.log
    named = zip(st.query_params.get_all("in"), st.query_params.get_all("pick"), strict=False)
    picked = [
        (name, item) for name, item in dict.fromkeys(named) if name in scope.domains and item in log[name].items.index
    ]

    def toggle(domain: str, item: str) -> None:
        kept = (
            [pair for pair in picked if pair != (domain, item)]
            if (domain, item) in picked
            else [*picked, (domain, item)]
        )
        url.put(**{"in": [name for name, _ in kept], "pick": [item for _, item in kept]})

    def add(domain: str, item: str) -> None:
        if (domain, item) not in picked:
            toggle(domain, item)

    def button(domain: str, item: str, icon: str) -> None:
        label = markdown(f"{log[domain].items.title[item]} · {domain}")
        st.button(
            label, f"pick:{(domain, item)}", icon=f":material/{icon}:", type="tertiary", on_click=toggle,
            args=(domain, item),
        )  # fmt: skip

    widgets.item_picker("Find an item that they like", log, scope.domains, add)
    if picked:
        text.heading("Their picks")
        with st.container(gap=None):
            for pair in picked:
                button(*pair, "close")
    text.caption("Or add a popular item:")
    popular = find_items(log, "", scope.sources or scope.domains, SUGGESTED + len(picked))
    with st.container(gap=None):
        for pair in [pair for pair in zip(popular.domain, popular["item"], strict=True) if pair not in picked][
            :SUGGESTED
        ]:
            button(*pair, "add")
    return {name: [item for domain, item in picked if domain == name] for name, _ in picked}
