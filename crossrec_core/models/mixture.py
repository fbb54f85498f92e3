"""The blend's first stage: `Σ a_s p_s(item | person)`, with `a` on the simplex, fitted by EM.

Every signal enters twice: as it is, and one random-walk step further. What a signal cannot use falls to bestsellers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from crossrec_core.models.algebra import CACHED_CELLS, batches, inverse, scaled
from crossrec_core.models.signals import Signal, Signals
from crossrec_core.models.task import People
from crossrec_core.work.progress import report

SWEEPS = 100
PRIOR_USERS = 2  # imagined users who only ever like bestsellers, which steadies a fit on few real ones
FLOOR = 1e-4  # bestsellers keep this much, so that every liked item has a score
NEGLIGIBLE = 0.002  # a signal with less weight is not worth its search

Weights = dict[str, tuple[float, float]]  # per signal, of its direct and its smoothed form; the rest is bestsellers'


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one signal says of some people: `weights @ basis` has rows that sum to one, or to zero."""

    weights: csr_array
    basis: csr_array | None  # None for the likes of the target's users

    @classmethod
    def of(cls, signal: Signal, signals: Signals, people: People) -> "Evidence":
        report()
        weights = signal.weigh(people)
        mass = weights @ signal.basis.sum(1)
        return cls(scaled(weights, inverse(mass)), None if signal.basis is signals.likes else signal.basis)

    @cached_property
    def knows(self) -> np.ndarray:
        return self.weights.sum(1) > 0


def likelihoods(evidence: Evidence, signals: Signals, answers: csr_array) -> np.ndarray:
    """For each answer, its probability under the direct and the smoothed form."""
    basis = signals.by_item if evidence.basis is None else evidence.basis.T
    people, items = answers.nonzero()
    result = np.repeat(signals.bestsellers[items, None], 2, axis=1)
    known = np.flatnonzero(evidence.knows)
    for rows in batches(len(known), max(signals.likes.shape), CACHED_CELLS):
        asked = np.flatnonzero(np.isin(people, known[rows]))
        cells = items[asked], np.searchsorted(known[rows], people[asked])
        direct = basis @ evidence.weights[known[rows]].T.toarray(order="C")
        result[asked] = np.column_stack([direct[cells], (signals.by_item @ (signals.step @ direct))[cells]])
    return result


def fit(columns: Mapping[str, np.ndarray], signals: Signals, answers: csr_array) -> Weights:
    """The weights under which the answers are likeliest, each user counting once."""
    people, items = answers.nonzero()
    table = np.column_stack([signals.bestsellers[items], *columns.values()]).astype(float)
    possible = table.any(axis=1)
    table, worth = table[possible], 1 / np.diff(answers.indptr)[people[possible]]
    weights = np.full(table.shape[1], 1 / table.shape[1])
    for _ in range(SWEEPS):
        weights *= worth / (table @ weights) @ table
        weights[0] += PRIOR_USERS
        weights /= weights.sum()
    pairs = dict(zip(columns, weights[1:].reshape(-1, 2).tolist(), strict=True))
    return {name: (direct, smoothed) for name, (direct, smoothed) in pairs.items() if direct + smoothed >= NEGLIGIBLE}


class Mixer:
    """The sum is linear, so the signals' weights are mixed first and multiplied by one stacked basis."""

    def __init__(self, evidence: Mapping[str, Evidence], weights: Weights, signals: Signals, count: int) -> None:
        used = [(evidence[name], np.array(both, np.float32)) for name, both in weights.items() if name in evidence]
        rest = 1 - sum((both.sum() * one.knows for one, both in used), np.zeros(count, np.float32))
        plain = Evidence(csr_array(np.maximum(rest, FLOOR)[:, None]), csr_array(signals.bestsellers[None]))
        bases, parts, start = [signals.likes], [], signals.likes.shape[0]
        for one, both in [*used, (plain, np.array([1, 0], np.float32))]:
            parts.append((one.weights, both, 0 if one.basis is None else start))
            if one.basis is not None:
                bases.append(one.basis)
                start += one.basis.shape[0]
        self.signals, self.parts = signals, parts
        self.basis = vstack(bases, format="csr").T.tocsr()
        self.unliked = np.flatnonzero(signals.bestsellers == 0)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """These consecutive rows of people × items, with -inf for an item that nobody has liked."""
        direct, smoothed = forms = np.zeros((2, self.basis.shape[1], len(rows)), np.float32)
        for weights, both, first in self.parts:
            starts = weights.indptr[rows[0] : rows[-1] + 2]
            entries = slice(starts[0], starts[-1])
            cells = (weights.indices[entries] + np.intp(first)) * len(rows)
            cells += np.repeat(np.arange(len(rows)), np.diff(starts))
            for form, weight in zip(forms, both, strict=True):
                np.add.at(form.ravel(), cells, weight * weights.data[entries])
        direct[: self.signals.likes.shape[0]] += self.signals.step @ (self.basis @ smoothed)
        mixed = self.basis @ direct
        mixed[self.unliked] = -np.inf
        return mixed.T
