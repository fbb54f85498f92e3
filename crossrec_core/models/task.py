"""What a model is fitted on, and whom it serves."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.data.log import Log
from crossrec_core.work.errors import InputError
from crossrec_core.work.store import Store

EMBEDDINGS = ("word2vec", "svd")
NOBODY = -1  # the position of a visitor or an unknown user


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    embedding: str | None = None  # None: word2vec for the paper's analyses, svd for the blend

    def __post_init__(self) -> None:
        if self.embedding not in (None, *EMBEDDINGS):
            raise InputError(f'There is no embedding "{self.embedding}". Choose word2vec or svd.')
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {self.seed}.")


@dataclass(frozen=True, eq=False)
class Task:
    """Recommend in `target`, from the history in `sources` and from the log's graphs."""

    log: Log
    target: str
    sources: tuple[str, ...] = ()  # sorted
    settings: Settings = Settings()
    store: Store = field(default_factory=Store)
    repeats: bool = False  # whether people may be offered what they have liked before

    @property
    def domains(self) -> tuple[str, ...]:
        return tuple(sorted((*self.sources, self.target)))

    @cached_property
    def key(self) -> tuple[object, ...]:
        """All that a fit depends on, for the store."""
        return self.log.digest, self.target, self.sources, self.settings, self.repeats

    def on(self, train: Log) -> "Task":
        """The same task on what a split left, in a scratch store that reuses what the split did not touch."""
        return replace(self, log=train, store=self.store.scratch(train.digest, "embedding", "spectrum"))


@dataclass(frozen=True, eq=False)
class People:
    """A batch to serve. Models read their histories here, so a visitor needs no refit."""

    users: np.ndarray  # positions, or NOBODY
    likes: Mapping[str, csr_array]  # for each of the task's domains, people × items

    @classmethod
    def of(cls, task: Task, users: np.ndarray) -> "People":
        return cls(users, {name: rows_of(task.log[name].likes, users) for name in task.domains})

    def __len__(self) -> int:
        return len(self.users)

    def __getitem__(self, rows: np.ndarray) -> "People":
        return People(self.users[rows], {name: likes[rows] for name, likes in self.likes.items()})


def rows_of(matrix: csr_array, users: np.ndarray) -> csr_array:
    """These users' rows, with an empty one for NOBODY."""
    rows = matrix[np.maximum(users, 0)]
    if (users == NOBODY).any():
        rows.data *= np.repeat(users != NOBODY, np.diff(rows.indptr))
        rows.eliminate_zeros()
    return rows
