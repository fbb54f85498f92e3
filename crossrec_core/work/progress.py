"""The one progress callback. Long work calls `report`; the callback cancels it by raising `Cancelled`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


class Cancelled(Exception):
    """Raised by a progress callback to stop the work. Whatever was finished stays in the store."""


@dataclass(frozen=True)
class Step:
    """Where the work stands. With no text it only offers the chance to cancel."""

    text: str = ""
    done: int = 0
    total: int = 0
    partial: Any = None  # the result so far, where there is one to show


Progress = Callable[[Step], None]

watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(callback: Progress | None) -> Iterator[None]:
    """Send the progress of all work inside the block to `callback`, which may be called from any thread."""
    token = watcher.set(callback)
    try:
        yield
    finally:
        watcher.reset(token)


def report(text: str = "", done: int = 0, total: int = 0, partial: Any = None) -> None:
    if callback := watcher.get():
        callback(Step(text, done, total, partial))
