"""What may be listed, as one widget for every page with lists: `study.lists(…, **filters.chosen(scope))`."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from crossrec_core.data.load import Upload
from crossrec_core.present.command import repeated
from crossrec_core.present.escape import markdown
from crossrec_core.study.study import SCORED
from pages._shared import url
from pages._shared.sidebar import Scope

LISTS = {"allow": "Offer only these items", "block": "Never offer these items"}
MOST_DAYS = 100_000


def chosen(scope: Scope) -> dict[str, Any]:
    """Draw the filters' button, and give those in force. The URL keeps them between pages, the session their files."""
    log = scope.study.log
    files = st.session_state.setdefault("item lists", {}).setdefault((log.digest, scope.target), {})
    items = log[scope.target].items
    columns = [name for name in items if 1 < items[name].nunique() < len(items)]
    capped = [name for name in dict.fromkeys(st.query_params.get_all("per")) if name in columns]
    most, days = url.whole("most", 1, 1000) or 1, url.whole("active", 1, MOST_DAYS) if log.period else None
    asked = {"max_per": dict.fromkeys(capped, most), "active_within": days, "repeats": url.get("repeats") == "True"}
    filters = {name: value for name, value in (files | asked).items() if value}

    label = f"Filters: {len(filters)} on" if filters else "Filters"
    with st.popover(label, icon=":material/filter_list:", type="primary" if filters else "secondary", key="filters"):
        left, right = st.columns([3, 2])
        with left:
            url.several(
                "Vary each list by", columns, "per", disabled=not columns,
                placeholder="A catalogue column" if columns else "Needs a catalogue",
            )  # fmt: skip
        right.number_input("Most items alike", 1, 1000, disabled=not capped, **url.bound("most", most))
        st.number_input(
            "Only people and items seen in the last … days", 1, MOST_DAYS, None, disabled=not log.period,
            placeholder="Any time" if log.period else "Needs a log with times", **url.bound("active", days),
        )  # fmt: skip
        url.switch("Offer people what they liked before", "repeats")
        for kind in LISTS:
            _item_list(kind, files)
    return filters


def length() -> int:
    """Draw the length of the lists that are scored, and give it."""
    hint = "How many items each person's list holds in the test."
    return url.number("List length", "top", 1, 1000, SCORED, step=10, help=hint, width=140)


def words(filters: Mapping[str, Any]) -> list[str]:
    """The filters as words for the command line."""
    found = [word for kind in LISTS if kind in filters for word in (f"--{kind}", filters[kind].name)]
    found += repeated("--max-per", (f"{name}={most}" for name, most in filters.get("max_per", {}).items()))
    found += ["--active-within", str(filters["active_within"])] if "active_within" in filters else []
    return found + (["--repeats"] if filters.get("repeats") else [])


def _item_list(kind: str, files: dict[str, Upload]) -> None:
    """An upload widget forgets its file on another page, so the file is taken out of it at once."""
    key = f"filter:{kind}"

    def keep() -> None:
        if given := st.session_state[key]:
            files[kind] = Upload(given.name, given.getvalue())

    def drop() -> None:
        files.pop(kind, None)

    if kind not in files:
        st.file_uploader(LISTS[kind], key=key, on_change=keep, help="A file with item ids in a column named item.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{LISTS[kind]}: **{markdown(files[kind].name)}**", width="stretch")
        st.button("Remove", key=f"{key}:remove", on_click=drop)
