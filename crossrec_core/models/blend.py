"""The default recommender: a learned mixture of signals, sharpened by a second stage.

Both stages learn from inner users whose answers are hidden from everything else; then all is refitted on everyone.
"""

from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

from crossrec_core.data.domain import digest_of
from crossrec_core.models import mixture, sharpening
from crossrec_core.models.algebra import among
from crossrec_core.models.attribution import explain
from crossrec_core.models.embedding import embeddings
from crossrec_core.models.features import Features
from crossrec_core.models.mixture import Evidence, Weights
from crossrec_core.models.recommender import Reason
from crossrec_core.models.signals import BESTSELLERS, Signal, Signals, kind_of
from crossrec_core.models.task import NOBODY, People, Task
from crossrec_core.models.trial import Trial, inner_trial
from crossrec_core.work.parallel import side_by_side
from crossrec_core.work.store import storable

TRUSTED = 0.05  # the share from which a user graph also enters the second stage


@storable
@dataclass(frozen=True)
class BlendFit:
    weights: Weights
    shares: dict[str, float]  # per source and graph; weight that fell back counts as bestsellers'
    graphs: tuple[str, ...]
    coefficients: dict[str, float]


def blend_fit(task: Task, existing: bool) -> BlendFit | None:
    """Newcomers and existing users each have their own. None where too few users can be learned from."""

    def compute() -> BlendFit | None:
        warm(task)
        trial = inner_trial(task, existing)
        return _learn(trial, existing) if trial else None

    return task.store.get(("blend", *task.key, existing), compute)


def warm(task: Task) -> None:
    """Fit what splits of the target leave alone, so that they all share it."""
    embeddings(task, "svd", task.sources)
    Signals(task).graphs()


def _learn(trial: Trial, existing: bool) -> BlendFit:
    signals, people = Signals(trial.task), trial.people
    offered = signals.all(existing)

    def weigh(signal: Signal) -> tuple[Evidence, np.ndarray]:
        found = Evidence.of(signal, signals, people)
        return found, mixture.likelihoods(found, signals, trial.answers)

    evidence, columns = {}, {}
    for pair, signal in zip(side_by_side(weigh, offered, "Weighing the signals", here=True), offered, strict=True):
        evidence[signal.name], columns[signal.name] = pair
    weights = mixture.fit(columns, signals, trial.answers)
    shares: dict[str, float] = defaultdict(float)
    for signal in offered:
        shares[signal.group] += sum(weights.get(signal.name, ())) * float(evidence[signal.name].knows.mean())
    shares[BESTSELLERS] += 1 - sum(shares.values())
    graphs = tuple(one.name for one in trial.task.log.graphs if shares.get(f"User graph {one.name}", 0) >= TRUSTED)
    tables, found, open_ = [], [], []
    for head in Features(signals, graphs).of(people, evidence, weights):
        tables.append(head.features)
        found.append(among(head.items, trial.answers[head.rows]))
        open_.append((head.items >= 0) & ~among(head.items, trial.seen[head.rows]))
    features = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    likes = np.diff(trial.answers.indptr)
    return BlendFit(weights, dict(shares), graphs, sharpening.fit(features, np.vstack(found), np.vstack(open_), likes))


class _Fitted:
    """Learned weights at work on the whole log."""

    def __init__(self, signals: Signals, fit: BlendFit, existing: bool) -> None:
        self.signals, self.fit = signals, fit
        self.used = [
            signal
            for signal in signals.all(existing)
            if signal.name in fit.weights or kind_of(signal.name) in fit.coefficients
        ]
        self.features = Features(signals, fit.graphs)
        self._latest: deque[tuple[str, dict[str, Evidence]]] = deque(maxlen=4)

    def evidence(self, people: People) -> dict[str, Evidence]:
        """The latest few are kept, because the reasons for a batch follow its scores."""
        key = digest_of(
            people.users, *(part for likes in people.likes.values() for part in (likes.indptr, likes.indices))
        )
        found = dict(self._latest.copy()).get(key)
        if found is None:
            found = {signal.name: Evidence.of(signal, self.signals, people) for signal in self.used}
            self._latest.append((key, found))
        return found

    def scores(self, people: People) -> np.ndarray:
        heads = self.features.of(people, self.evidence(people), self.fit.weights)
        return np.concatenate([sharpening.sharpened(head, self.fit.coefficients) for head in heads])


class Blend:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.known = task.log.known(())

    def knows(self, people: People) -> np.ndarray:
        known = self.known[people.users] & (people.users != NOBODY)
        for name in self.task.domains:
            known |= np.diff(people.likes[name].indptr) > 0
        served = np.zeros(len(people), bool)
        for rows, _ in self._groups(people[np.flatnonzero(known)]):
            served[np.flatnonzero(known)[rows]] = True
        return served

    def scores(self, people: People) -> np.ndarray:
        result = np.empty((len(people), self.task.log[self.task.target].shape[1]), np.float32, order="F")
        for rows, fitted in self._groups(people):
            if len(rows) == len(people):
                return fitted.scores(people)
            result[rows] = fitted.scores(people[rows])
        return result

    def reasons(self, people: People, items: np.ndarray) -> list[list[Reason]]:
        result = np.empty(items.shape, object)
        for rows, fitted in self._groups(people):
            evidence = fitted.evidence(people[rows])
            result[rows] = explain(fitted.signals, fitted.used, evidence, fitted.fit.weights, people[rows], items[rows])
        return result.tolist()

    def fitted(self, existing: bool) -> _Fitted | None:
        def build() -> _Fitted | None:
            fit = blend_fit(self.task, existing)
            return _Fitted(Signals(self.task), fit, existing) if fit else None

        return self.task.store.get(("blend at work", *self.task.key, existing), build, view=True)

    def _groups(self, people: People) -> list[tuple[np.ndarray, _Fitted]]:
        """The rows of newcomers and of existing users, each with their fit."""
        existing = np.diff(people.likes[self.task.target].indptr) > 0
        groups = [(np.flatnonzero(existing == kind), self.fitted(kind)) for kind in np.unique(existing).tolist()]
        return [(rows, fitted) for rows, fitted in groups if fitted]
