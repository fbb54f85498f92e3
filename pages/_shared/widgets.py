"""Tables, charts and pickers, the same on every page."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from crossrec_core.data.log import Log
from crossrec_core.present import exports
from crossrec_core.present.escape import markdown
from crossrec_core.present.glossary import GLOSSARY, counted
from crossrec_core.study.search import find_items, find_users

MOST_ROWS = 5_000  # on the page; a download has all
MOST_MATCHES = 6
EXCERPT = 12  # rows


def table(
    rows: pd.DataFrame,
    name: str,
    labels: Mapping[str, str] | None = None,
    formats: Mapping[str, str] | None = None,
    exact: pd.DataFrame | None = None,
) -> None:
    """A table with downloads, which are built on the click. `name` names the files, and is unique on the page.

    `labels` picks, orders and names the columns shown; a label found in the glossary is explained on hover.
    `formats` overrides the default for numbers, such as `{"recall": "percent"}`. Downloads keep every column as it is.
    Where `rows` are figures put into words under their final labels, `exact` is the table to download.
    """
    if exact is None:
        exact, labels = rows, labels or {column: str(column).replace("_", " ").capitalize() for column in rows}
    labels = labels or {column: column for column in rows}
    config = {column: _column(rows[column], label, (formats or {}).get(column)) for column, label in labels.items()}
    shown = rows[list(labels)].head(MOST_ROWS)
    for column in shown.select_dtypes("floating").columns.difference(list(formats or {})):
        shown[column] = shown[column].round(2) + 0.0  # -0.001 would show as -0.00
    for column in [column for column, form in (formats or {}).items() if form == "percent"]:
        shown[column] = (100 * shown[column]).round(1)  # the grid's own percent format cuts digits off
    with st.container(gap="xsmall"):
        st.dataframe(shown, hide_index=True, column_config=config, placeholder="")
        with st.container(horizontal=True, vertical_alignment="center"):
            download("CSV", lambda: exports.spreadsheet_csv(exact), f"{name}.csv")
            download("Excel", lambda: exports.excel(exact), f"{name}.xlsx")
            if len(rows) > MOST_ROWS:
                st.caption(f"The first {MOST_ROWS:,} of {len(rows):,} rows. The downloads hold all.")


def prose_table(rows: pd.DataFrame, mark: str | None = None) -> None:
    """A few rows of text that wraps, where `table` would cut it off. Cells that end in `mark` stand out."""

    def cell(words: str) -> str:
        return f":green-background[**{markdown(words)}**]" if mark and words.endswith(mark) else markdown(words)

    st.table(rows.map(cell).rename(columns=markdown), border="horizontal", hide_index=True)


def excerpt(rows: pd.DataFrame, name: str, exact: pd.DataFrame) -> None:
    """For a narrow column: the first rows of text, wrapped, and the whole table in an expander."""
    prose_table(rows.head(EXCERPT))
    with st.expander(f"The whole table: {counted(len(rows), 'row')}", icon=":material/table:"):
        table(rows, name, exact=exact)


def download(label: str, build: Callable[[], bytes | str], file: str, **more: Any) -> None:
    more.setdefault("type", "tertiary")
    st.download_button(
        label, build, file, key=f"download:{file}", on_click="ignore", icon=":material/download:", **more
    )


def chart(figure: Any, key: str, on_click: Callable[[Any], None] | None = None, lasso: bool = False) -> list[Any]:
    """Draw a figure. `on_click` gets a clicked point's `customdata`; with `lasso`, the caught points' is returned."""
    tools = ["pan2d", "lasso2d", "zoomIn2d", "zoomOut2d", "resetScale2d"] if lasso else []
    config: dict[str, Any] = {"displaylogo": False, "modeBarButtons": [[*tools, "toImage"]]}
    config |= {"displayModeBar": True} if lasso else {}
    if not (on_click or lasso):
        st.plotly_chart(figure, key=key, config=config)
        return []

    def chosen() -> list[Any]:
        return [point["customdata"] for point in st.session_state[key].selection.points if "customdata" in point]

    def selected() -> None:
        if on_click and len(points := chosen()) == 1:
            on_click(points[0])

    modes: Any = ["points", "lasso"] if lasso else ["points"]
    st.plotly_chart(figure, key=key, config=config, on_select=selected, selection_mode=modes)
    return chosen() if st.session_state[key].selection.lasso else []


def item_picker(label: str, log: Log, domains: Sequence[str], on_pick: Callable[[str, str], None]) -> None:
    """A search over all items of these domains. `on_pick` gets the domain and the id."""

    def find(words: str) -> dict[tuple[str, ...], str]:
        rows = find_items(log, words, domains, MOST_MATCHES).itertuples()
        return {(row.domain, row.item): f"{row.title} · {row.domain} · {counted(row.fans, 'fan')}" for row in rows}

    _picker(label, "Search by title or id", find, on_pick)


def user_picker(label: str, log: Log, domains: Sequence[str], on_pick: Callable[[str], None]) -> None:
    """A search over all users, with their likes in these domains. `on_pick` gets the id."""

    def find(words: str) -> dict[tuple[str, ...], str]:
        found = find_users(log, words, domains, MOST_MATCHES)
        return {(row.user,): f"{row.user} · {counted(row.likes, 'like')}" for row in found.itertuples()}

    _picker(label, "Search by id", find, on_pick)


def _picker(
    label: str, hint: str, find: Callable[[str], dict[tuple[str, ...], str]], on_pick: Callable[..., None]
) -> None:
    """The search runs on the server, since a list of all options would freeze the page."""
    key = f"search:{label}"

    def pick(*found: str) -> None:
        st.session_state[key] = ""
        on_pick(*found)

    with st.container(gap="xsmall"):
        words = st.text_input(markdown(label), key=key, placeholder=hint, icon=":material/search:", live=True)
        if words and words.strip():
            with st.container(border=True, gap=None):
                matches = find(words)
                for place, (found, name) in enumerate(matches.items()):
                    st.button(markdown(name), key=f"{key}:{place}", type="tertiary", on_click=pick, args=found)
                if not matches:
                    st.caption("Nothing matches.")


def _column(values: pd.Series, label: str, form: str | None) -> Any:
    if pd.api.types.is_float_dtype(values) or pd.api.types.is_integer_dtype(values):
        form = form or ("%.2f" if pd.api.types.is_float_dtype(values) else "localized")
        form = "%.1f%%" if form == "percent" else form
        return st.column_config.NumberColumn(label, help=GLOSSARY.get(label), format=form, alignment="right")
    return st.column_config.Column(label, help=GLOSSARY.get(label))
