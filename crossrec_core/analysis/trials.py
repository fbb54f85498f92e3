"""The folds of one selection, and each user's recall on them under a choice of domains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from crossrec_core.analysis.bench import Bench, Sources
from crossrec_core.analysis.comparison import MIN_USERS
from crossrec_core.analysis.protocols import Fold, Plan, plan
from crossrec_core.models.blend import warm
from crossrec_core.models.embedding import embeddings
from crossrec_core.models.lists import Rules
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError
from crossrec_core.work.parallel import side_by_side
from crossrec_core.work.store import Key


@dataclass(frozen=True, eq=False)
class Trials:
    task: Task  # with the base and all candidates as sources, which fixes the population
    protocol: str = "newcomers"
    cutoff: float | None = None
    top: int = 50
    rules: Rules | None = None

    @property
    def key(self) -> Key:
        return *self.task.key, self.protocol, self.cutoff, self.top, self.rules

    @cached_property
    def plan(self) -> Plan:
        return plan(self.task, self.protocol, self.cutoff, "newcomers")

    @cached_property
    def benches(self) -> list[Bench]:
        folds = self.plan.folds
        if self.protocol != "later":
            warm(self.task)
        benches = list(side_by_side(self._bench, folds, "Hiding the answers", here=True))
        if (left := sum(len(bench.trial.people) for bench in benches)) < MIN_USERS:
            raise InputError(
                f'Only {left} users of "{self.task.target}" have a like left to find, once twins and the filters are '
                f"taken into account; a comparison needs {MIN_USERS}."
            )
        return benches

    def recalls(self, role: str, base: Sources, names: Sequence[str]) -> Iterator[np.ndarray]:
        """The base's recalls, then those with each name added. Each is stored as it comes, so cancelling keeps it."""
        store, keys = self.task.store, {name: ("recalls", *self.key, role, base, name) for name in (None, *names)}
        missing = [name for name, key in keys.items() if key not in store]
        if missing and role == "bridge":
            self._embed_for_bridges()
        work = [(bench, name) for name in missing for bench in self.benches]
        parts = side_by_side(partial(_recall, role, base), work, f"Trying each domain as a {role}")
        for name, key in keys.items():
            if name in missing:
                store[key] = np.concatenate([next(parts) for _ in self.benches])
            yield store[key]
        next(parts, None)

    def _bench(self, fold: Fold) -> Bench:
        return Bench(fold.trial(self.task, self.rules), self.protocol == "existing", self.top)

    def _embed_for_bridges(self) -> None:
        """Each fold embeds its own target, once for all bridges."""
        tasks = [bench.trial.task for bench in self.benches]
        for task in tasks:
            task.store.results |= self.task.store.only("embedding").results
        for fitted, task in zip(side_by_side(_embedded, tasks, "Embedding each fold's target"), tasks, strict=True):
            task.store.results |= fitted.store.results  # from a cluster, it comes back as a copy


def _embedded(task: Task) -> Task:
    embeddings(task, "word2vec")
    return task


def _recall(role: str, base: Sources, work: tuple[Bench, str | None]) -> np.ndarray:
    bench, name = work
    if role == "bridge":
        return bench.in_full("cosine", base, np.arange(len(bench.trial.people)), name)
    return bench.mixed(base if name is None else tuple(sorted((*base, name))))
