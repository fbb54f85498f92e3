"""The forms that open a data set. Files reach the reader as uploaded bytes only, never as a path."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from crossrec_core.data import load
from crossrec_core.data.public import PUBLIC, PublicSet, fetch
from crossrec_core.present.escape import markdown
from crossrec_core.study.study import Study
from pages._shared import jobs, studies, text

GRAPHS = {
    "user_graphs": ("Links between users", "Two columns of user ids, such as friends."),
    "item_graphs": ("Links between items", "Two columns of item ids."),
    "user_tags": ("Tags of users", "A user id and a tag."),
    "item_tags": ("Tags of items", "An item id and a tag."),
    "tags": ("Tags that users gave to items", "A user id, an item id and a tag."),
}
ENCODINGS = {
    None: "UTF-8", "cp1252": "Western (Windows-1252)", "latin-1": "Latin-1", "cp1250": "Central European",
    "cp1251": "Cyrillic", "utf-16": "UTF-16", "cp932": "Japanese (Shift JIS)", "gb18030": "Chinese (GB 18030)",
}  # fmt: skip
DATE_ORDERS = {None: "As the dates show", "dmy": "Day first", "mdy": "Month first"}
NO_COLUMN = ""


def log_form() -> None:
    """Logs with their catalogue and graphs, or a saved study."""
    logs = _files("Your log, or a saved study", "Who liked what: CSV, Excel, Parquet or JSON lines, also compressed.")
    if not logs:
        text.caption(
            "A log needs a user and an item column, and may have a domain, a rating or a count, a time and a title. "
            "Several files can be given at once: one with no domain column is a domain of its own."
        )
    elif any(log.name.lower().endswith(".crossrec") for log in logs):
        if len(logs) > 1:
            text.problem("A saved study is opened by itself. Remove the other files.")
        _open_button("Open the study", partial(Study.load, *logs), ready=len(logs) == 1)
    else:
        _options_form(logs)


def public_form() -> None:
    for place, public_set in zip(st.columns(len(PUBLIC), border=True), PUBLIC.values(), strict=True):
        with place:
            text.heading(public_set.name)
            text.caption(public_set.terms)
            _open_button(f"Download {public_set.name} and open it", partial(_read_public, public_set), ready=True)


def _read_public(public_set: PublicSet) -> Study:
    return Study.load(fetch(public_set))


def graph_form(study: Study) -> None:
    """More graphs for the open study. The result is the viewer's own."""
    graphs = _graph_files("more")

    def read() -> Study:
        richer = Study(load.add_graphs(study.log, **graphs), jobs=study.jobs, scheduler=study.scheduler)
        richer.settings = study.settings
        richer.store.results.update(study.store.results.copy())
        return richer

    _open_button("Add to the study", read, ready=any(graphs.values()))


def _options_form(logs: Sequence[load.Upload]) -> None:
    mapping = st.container()
    with st.expander("Catalogue, graphs and tags"):
        catalogue = _files("Catalogue", "Titles and domains, joined by item id.", many=False)
        options: dict[str, Any] = {"items": catalogue[0] if catalogue else None, **_graph_files("with the log")}
    with st.expander("Like rule, domains to keep, encoding and dates"):
        left, right = st.columns(2)
        options["like_from"] = left.number_input(
            "A like is a rating from", value=None, step=0.5, format="%g", placeholder="4 of 5, 8 of 10, or 1 of 1"
        )
        options["domains"] = right.multiselect(
            "Domains to keep", [], accept_new_options=True, placeholder="All; or type their names"
        )
        options["encoding"] = left.selectbox("Encoding", list(ENCODINGS), format_func=ENCODINGS.__getitem__)
        options["date_order"] = right.selectbox("Date order", list(DATE_ORDERS), format_func=DATE_ORDERS.__getitem__)
    with mapping:
        if layout := load.recognise(logs):
            text.notice(f"These are the files of {layout.name}, whose columns are known.")
        columns = {} if layout else _mapping(logs, catalogue, options["encoding"])
    _open_button("Open the log", partial(Study.load, *logs, columns=columns, **options), ready=columns is not None)


def _mapping(
    logs: Sequence[load.Upload], catalogue: Sequence[load.Upload], encoding: str | None
) -> dict[str, str] | None:
    """The roles that the viewer changed or settled; None while one is open. Where two columns fit, they must choose."""
    previews = [
        jobs.attempt(f"Looking at {file.name}", load.preview, file, encoding=encoding, catalogue=place >= len(logs))
        for place, file in enumerate([*logs, *catalogue])
    ]
    seen = [preview for preview in previews if preview]
    if len(seen) < len(previews):
        return None
    for tab, preview in zip(st.tabs([markdown(preview.name) for preview in seen]), seen, strict=True):
        tab.dataframe(preview.rows.head(4), hide_index=True)
    columns, unsettled = {}, []
    for place, role in zip([*st.columns(4), *st.columns(4)], load.ROLES, strict=False):
        # The catalogue's own id column is no rival of the log's, and its domain and title count where the log has none.
        files = seen if role in ("domain", "title") else seen[: len(logs)]
        fits = [preview.fits[role] for preview in files if preview.fits[role]]
        needed = role in ("user", "item")
        names = list(dict.fromkeys(name for preview in files for name in preview.columns))
        names = names if needed else [NO_COLUMN, *names]
        guess = (fits[0][0] if len(fits[0]) == 1 else None) if fits else None if needed else NO_COLUMN
        chosen = place.selectbox(
            f"{role.capitalize()} column", names, None if guess is None else names.index(guess),
            format_func=lambda name: name or "None", placeholder="Choose one",
        )  # fmt: skip
        if chosen is None:
            unsettled.append(f"the {role} ({' or '.join(fits[0])})" if fits else f"the {role}")
        elif chosen != guess:
            columns[role] = chosen
    if unsettled:
        text.notice(f"Say which column holds {', and which '.join(unsettled)}.")
    return None if unsettled else columns


def _graph_files(form: str) -> dict[str, Any]:
    places = [*st.columns(2), *st.columns(2), *st.columns(2)]
    files = {}
    for place, (option, (label, hint)) in zip(places, GRAPHS.items(), strict=False):
        with place:
            files[option] = _files(label, f"{hint} The file's name becomes the graph's.", form)
    return files


def _files(label: str, hint: str, form: str = "", many: bool = True) -> list[load.Upload]:
    key = f"files:{label}:{form}:{studies.times_opened()}"
    given: Any = st.file_uploader(label, accept_multiple_files=many, key=key, help=hint)
    return [load.Upload(file.name, file.getvalue()) for file in (given if many else [given]) if file]


def _open_button(label: str, read: Callable[[], Study], ready: bool) -> None:
    # The click is handled after the form is read, so a value that was typed just before it counts.
    if st.button(label, type="primary", disabled=not ready):
        studies.start_opening("Reading the files", read)
        st.rerun()
