"""One fold, set up so that many combinations of sources can be scored on it while each signal is computed once."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.analysis import metrics
from crossrec_core.models import mixture
from crossrec_core.models.algebra import CACHED_CELLS
from crossrec_core.models.methods import METHODS
from crossrec_core.models.mixture import Evidence
from crossrec_core.models.popular import Popular
from crossrec_core.models.signals import Signal, Signals
from crossrec_core.models.task import People
from crossrec_core.models.trial import Trial, inner_trial
from crossrec_core.work.errors import InputError

T = TypeVar("T")
Sources = tuple[str, ...]


class Bench:
    """All combinations get the same users, inner users, embeddings and no-resemblance signals (of all domains)."""

    def __init__(self, trial: Trial, existing: bool, top: int) -> None:
        self.trial, self.existing, self.top = trial, existing, top
        self.inner = inner_trial(trial.task, existing)
        self.signals = Signals(trial.task)
        self.inner_signals = Signals(self.inner.task) if self.inner else self.signals

    def mixed(self, sources: Sources) -> np.ndarray:
        """Each user's recall under the blend's first stage with the taste signals of these sources."""
        return self.trial.task.store.get(("mixed", sources), lambda: self._mixed(sources), view=True)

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
        trial, inner = self.trial, self.inner
        if inner is None or not len(trial.people):
            return self.in_full("popular", (), np.arange(len(trial.people)))
        parts: dict[object, Callable[[Signals], list[Signal]]] = {"shared": self._shared}
        parts |= {(name,): lambda signals, name=name: signals.taste(name) for name in sources}  # type: ignore[misc]
        parts["common", sources] = lambda signals: signals.common(sources)
        columns, offered = {}, {}
        for key, choose in parts.items():
            columns |= self._once(("columns", key), lambda: self._columns(inner, choose))  # noqa: B023
            offered |= {signal.name: (key, signal) for signal in choose(self.signals)}
        weights = mixture.fit(columns, self.inner_signals, inner.answers)
        evidence = {
            name: self._once(("evidence", key, name), lambda: Evidence.of(signal, self.signals, trial.people))  # noqa: B023
            for name, (key, signal) in offered.items()
            if name in weights
        }
        mixer = mixture.Mixer(evidence, weights, self.signals, len(trial.people))
        return _recall(trial.filter.ranked(mixer, trial.seen, self.top, CACHED_CELLS)[0], trial.answers)

    def _shared(self, signals: Signals) -> list[Signal]:
        own = signals.own() if self.existing else []
        return [*signals.members(signals.task.sources), *signals.period(), *signals.graphs(), *own]

    def _columns(self, inner: Trial, choose: Callable[[Signals], list[Signal]]) -> dict[str, np.ndarray]:
        signals = self.inner_signals
        return {
            signal.name: mixture.likelihoods(Evidence.of(signal, signals, inner.people), signals, inner.answers)
            for signal in choose(signals)
        }

    def _once(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        return self.trial.task.store.get(key, compute, view=True)


def _recall(lists: np.ndarray, answers: csr_array) -> np.ndarray:
    return metrics.recall(metrics.hits(lists, answers), answers)
