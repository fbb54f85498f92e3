"""The one kind of error that users are meant to see."""

from collections.abc import Iterable


class InputError(ValueError):
    """The data or the request cannot be served. The message says what is wrong, where, and what to do."""


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few names for a message: `"a", "b" and 7 more`."""
    quoted = [f'"{name}"' for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
