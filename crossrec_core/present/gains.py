"""Gains in recall, in words. A recall of 0.021 reads as 2.1 of every 100 liked items."""

from collections.abc import Iterable

import pandas as pd

AXIS = "Gain per 100 liked items"


def number(value: float, digits: int = 1) -> str:
    """What is too small for its digits keeps one more, so that it does not pass for zero."""
    hidden = round(value, digits) == 0 and round(value, digits + 1) != 0
    return f"{value:z.{digits + int(hidden)}f}".replace("-", "−")


def points(recall: float) -> str:
    return number(100 * recall)


def span(low: float, high: float) -> str:
    return f"{points(low)} to {points(high)}"


def figure(value: float, low: float, high: float) -> str:
    """`2.1 (1.2 to 3.0)`."""
    return f"{points(value)} ({span(low, high)})"


def figures(rows: pd.DataFrame, column: str = "gain") -> list[str]:
    """A column with its interval, from `low` and `high`, where a row has them."""
    return [
        "not tested" if pd.isna(value) else points(value) if pd.isna(low) else figure(value, low, high)
        for value, low, high in zip(rows[column], rows.low, rows.high, strict=True)
    ]


def more(gain: float, low: float, high: float, target: str | None = None) -> str:
    """`2.1 more of every 100 liked items in DVDs (1.2 to 3.0)`, or `fewer`. With no target: `2.1 more (1.2 to 3.0)`."""
    items = f" of every 100 liked items in {target}" if target else ""
    if low < 0 < high:
        ends = f"between {points(-low)} fewer and {points(high)} more"
    else:
        ends = span(*sorted((abs(low), abs(high))))
    return f"{points(abs(gain))} {'fewer' if gain < 0 else 'more'}{items} ({ends})"


def listed(names: Iterable[str], most: int = 4, joiner: str = "and") -> str:
    """`Books, Games and Music`; a longer list ends in `and 5 others`."""
    words = list(names)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} others"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)
