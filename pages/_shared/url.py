"""The view's state lives in the URL alone, so a reload, the back button and a copied link all restore it."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
Value = str | int | date | Sequence[str] | None

CARRIED = ("data", "target", "source", "seed", "embedding", "per", "most", "active", "repeats")  # from page to page


def words(value: Value) -> list[str]:
    return [] if value is None else [str(value)] if isinstance(value, str | int | date) else list(value)


def get(key: str) -> str | None:
    return st.query_params.get(key)


def whole(key: str, least: int, most: int) -> int | None:
    """The whole number under `key`, or None if there is none in this range."""
    word = get(key) or ""
    return int(word) if word.isdecimal() and len(word) <= len(str(most)) and least <= int(word) <= most else None


def day(key: str) -> date | None:
    """The date under `key`, or None if there is none."""
    try:
        return date.fromisoformat(get(key) or "")
    except ValueError:
        return None


def put(**state: Value) -> None:
    """Change the view, such as `put(target="Books", source=["Films"])`; None removes a key.

    Call it from a widget's callback, or follow it with `st.rerun()`.
    """
    now = {key: st.query_params.get_all(key) for key in st.query_params}
    reset(**(carried() | now | state))


def reset(**state: Value) -> None:
    """Replace the whole state, in one step of the browser's history."""
    st.query_params.from_dict({key: words(value) for key, value in state.items() if words(value)})


def carried() -> dict[str, Value]:
    """The sidebar's state. It always names the data set, so that a link never passes for one to another's upload."""
    state: dict[str, Value] = {key: st.query_params.get_all(key) for key in CARRIED}
    return state | {"data": st.session_state.get("data set")}


def choice(
    widget: Callable[..., Any], label: str, options: Sequence[T], key: str, default: T | None = None, **more: Any
) -> T:
    """A selectbox, radio or segmented control kept under `key`. A value that is no option gives way to the default."""
    value = {str(option): option for option in options}.get(get(key) or "", options[0] if default is None else default)
    if widget is st.segmented_control:
        more["required"] = True
    widget(label, options, **bound(key, value), **more)
    return value


def several(label: str, options: Sequence[str], key: str, **more: Any) -> list[str]:
    """A multiselect kept under `key`."""
    values = [value for value in dict.fromkeys(st.query_params.get_all(key)) if value in options]
    st.multiselect(label, options, **bound(key, values), **more)
    return values


def number(label: str, key: str, least: int, most: int, default: int, **more: Any) -> int:
    """A whole number kept under `key`."""
    value = default if (asked := whole(key, least, most)) is None else asked
    st.number_input(label, least, most, **bound(key, value), **more)
    return value


def switch(label: str, key: str, **more: Any) -> bool:
    """A toggle kept under `key`, off by default."""
    st.toggle(label, **bound(key, on := get(key) == "True"), **more)
    return on


def bound(key: str, value: object) -> dict[str, Any]:
    """The arguments that make any widget show `value` and write its changes to the URL."""
    name = f"url:{key}"
    st.session_state[name] = value
    return {"key": name, "on_change": lambda: put(**{key: st.session_state[name]})}
