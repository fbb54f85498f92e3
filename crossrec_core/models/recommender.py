"""The interface that all recommenders share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from crossrec_core.models.task import People, Task


@dataclass(frozen=True)
class Reason:
    """Why an item is listed. `{name}` in the wording stands for a domain or graph, `{items}` for the titles."""

    wording: str
    name: str = ""
    items: tuple[tuple[str, int], ...] = ()  # the person's own items behind it, as (domain, position)


class Recommender(Protocol):
    def __init__(self, task: Task) -> None:
        """Fit through `task.store`, so that a second call costs little."""

    def knows(self, people: People) -> np.ndarray:
        """Whom the method can serve. The others get bestsellers, and are never passed to it."""

    def scores(self, people: People) -> np.ndarray:
        """A new float32 array of people × target items, with -inf for an item that the method cannot rank."""

    def reasons(self, people: People, items: np.ndarray) -> list[list[Reason]]:
        """A reason for each entry of people × listed positions."""
