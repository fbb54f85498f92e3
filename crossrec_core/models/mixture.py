"""The blend's first stage: `Σ a_s p_s(item | person)`, with `a` on the simplex, fitted by EM.

Every signal enters twice: as it is, and one random-walk step further. What a signal cannot use falls to bestsellers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from crossrec_core.models.algebra import CACHED_CELLS, batches, inverse, product, scaled, spread
from crossrec_core.models.signals import Signal, Signals
from crossrec_core.models.task import People
from crossrec_core.work.progress import report

SWEEPS = 100
FEW_ROWS = 100
PRIOR_USERS = 2  # imagined users who only ever like bestsellers, which steadies a fit on few real ones
FLOOR = 1e-4  # bestsellers keep this much, so that every liked item has a score
NEGLIGIBLE = 0.002  # a form with less weight is not worth its work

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
    basis = signals.likes if evidence.basis is None else evidence.basis
    people, items = answers.nonzero()
    result = np.repeat(signals.bestsellers[items, None], 2, axis=1)
    known = np.flatnonzero(evidence.knows)
    if basis.shape[0] < min(len(known), FEW_ROWS):  # then it is less work to walk the basis than each person
        asked, direct = evidence.knows[people], basis.T.toarray(order="C")
        weights = evidence.weights.toarray()[people[asked]]
        result[asked] = np.column_stack(
            [(weights * form[items[asked]]).sum(1) for form in (direct, signals.walk(direct))]
        )
        return result
    for rows in batches(len(known), signals.likes.shape[1], CACHED_CELLS):
        asked = np.flatnonzero(np.isin(people, known[rows]))
        cells = items[asked], np.searchsorted(known[rows], people[asked])
        direct = product(evidence.weights[known[rows]], basis)
        result[asked] = np.column_stack([direct[cells], signals.walk(direct)[cells]])
    return result


def fit(columns: Mapping[str, np.ndarray], signals: Signals, answers: csr_array) -> Weights:
    """The weights under which the answers are likeliest, each user counting once."""
    people, items = answers.nonzero()
    table = np.column_stack([signals.bestsellers[items], *columns.values()]).astype(float)
    possible = table.any(axis=1)
    table, worth = table[possible], 1 / np.diff(answers.indptr)[people[possible]]
    # Where the answers say little, EM hardly moves, so it starts with half on bestsellers.
    weights = np.full(table.shape[1], 0.5 / table.shape[1])
    weights[0] += 0.5
    for _ in range(SWEEPS):
        weights *= worth / (table @ weights) @ table
        weights[0] += PRIOR_USERS
        weights /= weights.sum()
    pairs = np.where(weights < NEGLIGIBLE, 0, weights)[1:].reshape(-1, 2).tolist()
    return {
        name: (direct, smoothed) for name, (direct, smoothed) in zip(columns, pairs, strict=True) if direct or smoothed
    }


class Mixer:
    """The sum is linear, so the signals' weights are mixed first and multiplied by one stacked basis."""

    def __init__(self, evidence: Mapping[str, Evidence], weights: Weights, signals: Signals, count: int) -> None:
        used = [(evidence[name], both) for name, both in weights.items() if name in evidence]
        rest = 1 - sum((np.float32(sum(both)) * one.knows for one, both in used), np.zeros(count, np.float32))
        used.append(
            (Evidence(csr_array(np.maximum(rest, FLOOR)[:, None]), csr_array(signals.bestsellers[None])), (1, 0))
        )
        self.signals, self.unliked = signals, np.flatnonzero(signals.bestsellers == 0)
        self.direct, self.smoothed = (
            _Form([(one, both[form]) for one, both in used if both[form]], signals.likes) for form in (0, 1)
        )

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """These consecutive rows of people × items, with -inf for an item that nobody has liked."""
        mixed = self.direct(rows)
        if self.smoothed.parts:
            mixed += self.signals.walk(self.smoothed(rows))
        mixed[self.unliked] = -np.inf
        return mixed.T


class _Form:
    """Weighted evidence over one basis, in which each distinct basis stands once."""

    def __init__(self, used: list[tuple[Evidence, float]], likes: csr_array) -> None:
        bases = {id(one.basis): likes if one.basis is None else one.basis for one, _ in used}
        firsts = dict(zip(bases, np.cumsum([0, *(basis.shape[0] for basis in bases.values())]), strict=False))
        self.parts = [(one.weights, np.float32(weight), firsts[id(one.basis)]) for one, weight in used]
        self.basis = vstack(list(bases.values()), format="csr") if bases else likes

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        cells = []
        for weights, weight, first in self.parts:
            starts = weights.indptr[rows[0] : rows[-1] + 2]
            entries, people = slice(starts[0], starts[-1]), np.repeat(np.arange(len(rows)), np.diff(starts))
            cells.append((people, weights.indices[entries] + first, weight * weights.data[entries]))
        return spread(self.basis, len(rows), *map(np.concatenate, zip(*cells, strict=True)))
