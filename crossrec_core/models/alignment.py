"""The common space: multi-set CCA from pairwise overlaps (Kettenring 1971; Kazama and Varga 2017).

Solves `A w = λ B w`, with the cross-covariances off the diagonal of `A` and the ridged covariances on that of `B`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components

from crossrec_core.data.domain import Domain
from crossrec_core.models.embedding import TOO_SMALL, Embedding, embeddings
from crossrec_core.models.task import People, Task
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.store import storable

AXES = 16
RIDGE = 0.2  # of the mean variance
PRIOR_USERS = 10  # per dimension: a pair's block is shrunk as if this many more users showed no relation


@dataclass(frozen=True, eq=False)
class View:
    """The users whom one domain's embedding knows."""

    users: np.ndarray  # sorted positions
    vectors: np.ndarray  # centred

    @classmethod
    def of(cls, domain: Domain, embedding: Embedding) -> "View":
        users = np.flatnonzero(embedding.knows(domain.likes))
        return cls(users, embedding.users(domain.likes[users]))

    def shared(self, other: "View") -> tuple[np.ndarray, np.ndarray]:
        """Both domains' vectors for the users in both."""
        _, here, there = np.intersect1d(self.users, other.users, assume_unique=True, return_indices=True)
        return self.vectors[here].astype(float), other.vectors[there].astype(float)


@storable
@dataclass(frozen=True, eq=False)
class Alignment:
    axes: dict[str, np.ndarray]  # per aligned domain, dimensions × axes, each axis weighted by its λ
    strengths: np.ndarray  # λ, falling


def whitener(vectors: np.ndarray, ridge: float) -> np.ndarray:
    """The inverse square root of the ridged covariance of centred vectors."""
    variances, directions = eigh(vectors.T.astype(float) @ vectors / len(vectors))
    variances = np.maximum(variances, 0) + ridge * variances.mean() + 1e-12
    return directions / np.sqrt(variances) @ directions.T


def align(views: Mapping[str, View], anchor: str, ridge: float = RIDGE, shrink: bool = True) -> Alignment:
    """Align `anchor` with every domain that a path of related pairs leads to; with none, there are no axes."""
    names = list(views)
    white = {name: whitener(view.vectors, ridge) for name, view in views.items()}
    blocks = {(a, b): np.zeros((len(white[a]), len(white[b]))) for a in names for b in names}
    for a, b in combinations(names, 2):
        x, y = views[a].shared(views[b])
        blocks[a, b] = _block(x @ white[a], y @ white[b], shrink)
        blocks[b, a] = blocks[a, b].T
    _, group = connected_components(np.array([[blocks[a, b].any() for b in names] for a in names]))
    linked = [name for name, label in zip(names, group, strict=True) if label == group[names.index(anchor)]]
    if len(linked) < 2:
        return Alignment({}, np.zeros(0))
    joint = np.block([[blocks[a, b] for b in linked] for a in linked])
    strengths, axes = eigh(joint, subset_by_index=(max(len(joint) - AXES, 0), len(joint) - 1))
    keep = np.flatnonzero(strengths > 1e-9)[::-1]
    strengths, axes = strengths[keep], axes[:, keep]
    axes *= np.sign(axes[np.abs(axes).argmax(0), np.arange(len(keep))]) * strengths
    parts = np.split(axes, np.cumsum([len(white[name]) for name in linked])[:-1])
    return Alignment({name: white[name] @ part for name, part in zip(linked, parts, strict=True)}, strengths)


def _block(x: np.ndarray, y: np.ndarray, shrink: bool) -> np.ndarray:
    """A pair's whitened cross-covariance, less what chance gives, so that tiny domains cannot capture the space."""
    product = x.T @ y
    if not shrink or not product.any():
        return product / max(len(x), 1)
    beyond_chance = 1 - (x**2).sum(1) @ (y**2).sum(1) / (product**2).sum()
    return product / (len(x) + PRIOR_USERS * max(product.shape)) * (beyond_chance if beyond_chance > 1e-9 else 0)


@dataclass(frozen=True, eq=False)
class Space:
    """Users and items of the aligned domains in the common space."""

    embeddings: Mapping[str, Embedding]  # of all domains large enough, aligned or not
    alignment: Alignment

    @classmethod
    def of(cls, task: Task, default: str) -> "Space":
        """The space around the task's target. `default` is the embedding to use unless the settings name one."""
        fitted = embeddings(task, default)

        def compute() -> Alignment:
            views = {name: View.of(task.log[name], embedding) for name, embedding in fitted.items()}
            return align(views, task.target) if task.target in views else Alignment({}, np.zeros(0))

        return cls(fitted, task.store.get(("alignment", *task.key, default), compute))

    @property
    def domains(self) -> list[str]:
        return list(self.alignment.axes)

    def items(self, domain: str) -> np.ndarray:
        """Items × axes; zero for untrained items."""
        return (self.embeddings[domain].centred @ self.alignment.axes[domain]).astype(np.float32)

    def people(self, people: People, domains: tuple[str, ...]) -> np.ndarray:
        """People × axes: the mean of their projections from these domains; zero for someone in none."""
        total, count = np.zeros((len(people), len(self.alignment.strengths))), np.zeros((len(people), 1))
        for name in domains:
            if name in self.alignment.axes:
                vectors = self.embeddings[name].users(people.likes[name])
                total += vectors @ self.alignment.axes[name]
                count += vectors.any(axis=1, keepdims=True)
        return (total / np.maximum(count, 1)).astype(np.float32)

    def left_out(self, task: Task) -> list[str]:
        return left_out(task, self.embeddings, self.alignment.axes)

    def require(self, task: Task) -> "Space":
        if not self.domains:
            raise InputError(" ".join(self.left_out(task)) or "A common space needs two domains or more.")
        return self


def left_out(task: Task, embedded: Collection[str], aligned: Collection[str]) -> list[str]:
    """Why some of the task's domains are not in the space, in sentences."""
    small = [name for name in task.domains if name not in embedded]
    apart = [name for name in embedded if name not in aligned and name != task.target]
    notes = [f"Set aside as too small to embed: {some(small, 40)}. {TOO_SMALL}"] if small else []
    if apart and task.target in embedded:
        notes.append(
            f'Not aligned with "{task.target}": {some(apart, 40)}. No path of shared users leads there, '
            "or too few of them to show more than chance."
        )
    return notes
