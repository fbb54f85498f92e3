"""Computes each result once. A key holds the settings and a digest of the very events behind the result."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from crossrec_core.work.progress import report

T = TypeVar("T")
Key = tuple[object, ...]

STORABLE: dict[str, type] = {}


def storable(kind: type[T]) -> type[T]:
    """Let a dataclass into a saved study.

    Its fields may hold numbers, text, None, NumPy arrays, CSR arrays, DataFrames, other storable dataclasses, and
    tuples or text-keyed dicts of these.
    """
    if STORABLE.setdefault(kind.__name__, kind) is not kind:
        raise TypeError(f"Two storable classes are named {kind.__name__}.")
    return kind


class Store:
    def __init__(self, results: Mapping[str, Any] | None = None) -> None:
        self.results = dict(results or {})  # written to a saved study
        self.views: dict[str, Any] = {}  # quickly rebuilt from the results, so never written
        self._locks: dict[str, threading.Lock] = {}

    def __contains__(self, key: Key) -> bool:
        return repr(key) in self.results

    def __getitem__(self, key: Key) -> Any:
        return self.results[repr(key)]

    def __setitem__(self, key: Key, result: Any) -> None:
        self.results[repr(key)] = result

    def get(self, key: Key, compute: Callable[[], T], *, view: bool = False) -> T:
        """The result under `key`, whose first part names its kind. A second caller waits for the first."""
        name, kept = repr(key), self.views if view else self.results
        lock = self._locks.setdefault(name, threading.Lock())
        while not lock.acquire(timeout=0.2):
            report()
        try:
            if name not in kept:
                kept[name] = compute()
            return kept[name]
        finally:
            lock.release()

    def only(self, *kinds: str) -> "Store":
        """A new store with the results of these kinds."""
        starts = tuple(f"({kind!r}," for kind in kinds)
        return Store({name: value for name, value in self.results.copy().items() if name.startswith(starts)})

    def scratch(self, digest: str, *kinds: str) -> "Store":
        """A store for one split of the log. It starts with our results of these kinds, and its own are never saved.

        They stay in memory, so that the same split under another filter or method needs no refit.
        """
        store = Store()
        store.results = self.get(("scratch", digest), dict, view=True)
        store.results |= self.only(*kinds).results
        return store

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return Store, (self.results.copy(),)
