"""One fold, set up so that many combinations of sources can be scored on it while each signal is computed once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.analysis import metrics
from crossrec_core.models import mixture
from crossrec_core.models.algebra import CACHED_CELLS, among
from crossrec_core.models.methods import METHODS
from crossrec_core.models.mixture import Evidence
from crossrec_core.models.popular import Popular
from crossrec_core.models.signals import Signal, Signals
from crossrec_core.models.task import People
from crossrec_core.models.trial import Trial, inner_trial
from crossrec_core.work.errors import InputError
from crossrec_core.work.store import Key

T = TypeVar("T")
Sources = tuple[str, ...]
Part = tuple[str, Sources]  # a kind of signal, and the domains that it reads


class Bench:
    """All combinations get the same users, inner users, embeddings and no-resemblance signals (of all domains)."""

    def __init__(self, trial: Trial, existing: bool, top: int) -> None:
        self.trial, self.existing, self.top = trial, existing, top
        self.signals = Signals(trial.task)

    def mixed(self, sources: Sources) -> np.ndarray:
        """Each user's recall under the blend's first stage with the taste signals of these sources."""
        return self._once(("mixed", sources), partial(self._mixed, sources))

    def in_full(self, method: str, sources: Sources, rows: np.ndarray, bridge: str | None = None) -> np.ndarray:
        """The recall of these rows under a whole method. A bridge is aligned, but nobody's history in it is used."""
        trial, people = self.trial, self.trial.people[rows]
        if bridge:
            people = People(
                people.users, {**people.likes, bridge: csr_array(people.likes[bridge].shape, dtype=np.float32)}
            )
            sources = tuple(sorted((*sources, bridge)))
        try:
            model = METHODS[method](replace(trial.task, sources=sources))
        except InputError:
            model = Popular(trial.task)
        return _recall(trial.filter.lists(model, people, self.top, trial.seen[rows]).items, trial.answers[rows])

    def _mixed(self, sources: Sources) -> np.ndarray:
        trial = self.trial
        inner = self._once(("inner",), partial(inner_trial, trial.task, self.existing))
        if inner is None or not len(trial.people):
            return self.in_full("popular", (), np.arange(len(trial.people)))
        signals = self._once(("inner signals",), partial(Signals, inner.task))
        parts: list[Part] = [("shared", ()), ("common", sources), *(("taste", (name,)) for name in sources)]
        columns: dict[str, np.ndarray] = {}
        for part in parts:
            columns |= self._once(("columns", part), partial(self._columns, inner, signals, part))
        weights = mixture.fit(columns, signals, inner.answers)
        evidence = {
            signal.name: self._once(
                ("evidence", part, signal.name), partial(Evidence.of, signal, self.signals, trial.people)
            )
            for part in parts
            for signal in self._offered(self.signals, part)
            if signal.name in weights
        }
        mixer = mixture.Mixer(evidence, weights, self.signals, len(trial.people))
        return _recall(trial.filter.ranked(mixer, trial.seen, self.top, CACHED_CELLS)[0], trial.answers)

    def _offered(self, signals: Signals, part: Part) -> list[Signal]:
        kind, names = part
        if kind == "shared":
            return signals.given(self.existing)
        return signals.common(names) if kind == "common" else signals.taste(*names)

    def _columns(self, inner: Trial, signals: Signals, part: Part) -> dict[str, np.ndarray]:
        return {
            signal.name: mixture.likelihoods(Evidence.of(signal, signals, inner.people), signals, inner.answers)
            for signal in self._offered(signals, part)
        }

    def _once(self, key: Key, compute: Callable[[], T]) -> T:
        return self.trial.task.store.get(key, compute, view=True)


def _recall(lists: np.ndarray, answers: csr_array) -> np.ndarray:
    return metrics.recall(among(lists, answers), answers)
