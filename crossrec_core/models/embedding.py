"""Item vectors for one domain, by skip-gram (Kazama and Varga 2017) or by SVD. A user is the mean of their items."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.data.domain import Domain
from crossrec_core.models.algebra import inverse, leading_vectors, scaled, shares, unit
from crossrec_core.models.task import Task
from crossrec_core.work.parallel import side_by_side
from crossrec_core.work.progress import report
from crossrec_core.work.store import Key, storable

DIMENSIONS = 32
WINDOW = 8
TRAINING_WORDS = 600_000  # over all epochs, of which there are 5 to 30
MIN_ITEMS = 5
MIN_USERS = 5
LONGEST_SENTENCE = 10_000  # gensim ignores what follows
TOO_SMALL = f"An embedding needs {MIN_USERS} users with two likes or more, on {MIN_ITEMS} items or more."


@storable
@dataclass(frozen=True, eq=False)
class Embedding:
    items: np.ndarray  # items × dimensions; zero for an item that shares no history with another
    centre: np.ndarray  # the mean user

    @cached_property
    def trained(self) -> np.ndarray:
        return np.count_nonzero(self.items, axis=1) > 0

    @property
    def centred(self) -> np.ndarray:
        """Items about the mean user; untrained ones stay zero."""
        return (self.items - self.centre) * self.trained[:, None]

    def knows(self, likes: csr_array) -> np.ndarray:
        return likes @ self.trained.astype(np.float32) > 0

    def users(self, likes: csr_array) -> np.ndarray:
        """The centred mean of each row's trained items; zero for a row with none."""
        weights = shares(scaled(likes, columns=self.trained))
        return weights @ self.items - np.outer(weights.sum(1) > 0, self.centre)


def embeddings(task: Task, default: str, names: Sequence[str] | None = None) -> dict[str, Embedding]:
    """The embeddings of the task's domains, fitted side by side. A domain too small to embed is left out."""
    kind, seed = task.settings.embedding or default, task.settings.seed
    domains = [task.log[name] for name in (task.domains if names is None else names)]
    keys = {domain.name: embedding_key(task, domain, default) for domain in domains}
    missing = sorted((one for one in domains if keys[one.name] not in task.store), key=lambda one: -len(one.events))
    if missing:
        fitted = side_by_side(partial(embed, kind=kind, seed=seed), missing, "Embedding the domains")
        for embedding, domain in zip(fitted, missing, strict=True):
            task.store[keys[domain.name]] = embedding
    return {name: task.store[key] for name, key in keys.items() if task.store[key] is not None}


def embedding_key(task: Task, domain: Domain, default: str) -> Key:
    return "embedding", domain.digest, task.settings.embedding or default, task.settings.seed


def embed(domain: Domain, kind: str, seed: int) -> Embedding | None:
    # Only users with two likes say anything about how items relate.
    users = np.flatnonzero(domain.activity > 1)
    items = np.flatnonzero(np.bincount(domain.likes[users].indices))
    if len(users) < MIN_USERS or len(items) < MIN_ITEMS:
        return None
    size = min(DIMENSIONS, len(users) - 1, len(items) - 1)
    vectors = np.zeros((domain.shape[1], size), np.float32)
    vectors[items] = (_skip_gram if kind == "word2vec" else _svd)(domain, users, items, size, seed)
    uncentred = Embedding(vectors, np.zeros(size, np.float32))
    known = domain.likes[np.flatnonzero(uncentred.knows(domain.likes))]
    return Embedding(vectors, uncentred.users(known).mean(0, dtype=np.float64).astype(np.float32))


def _svd(domain: Domain, users: np.ndarray, items: np.ndarray, size: int, seed: int) -> np.ndarray:
    likes = domain.likes[users][:, items]
    likes = scaled(likes, inverse(likes.sum(1), 0.5), inverse(likes.sum(0), 0.25))
    vectors, strengths = leading_vectors(likes, size, seed)
    return unit(vectors * strengths)


def _skip_gram(domain: Domain, users: np.ndarray, items: np.ndarray, size: int, seed: int) -> np.ndarray:
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Pulse(CallbackAny2Vec):
        def on_epoch_end(self, model: Word2Vec) -> None:
            report()

    # Likes with no order of their own get a random one, so that neighbouring ids do not pass for neighbours in taste.
    liked = domain.liked[np.isin(domain.liked["user"], users)]
    order = np.lexsort((np.random.default_rng(seed).random(len(liked)), liked.time, liked["user"]))
    words = np.arange(len(items)).astype(str).astype(object)
    histories = np.split(
        words[np.searchsorted(items, liked["item"].to_numpy()[order])], np.cumsum(domain.activity[users])[:-1]
    )
    sentences = [
        part.tolist() for history in histories for part in np.array_split(history, -(-len(history) // LONGEST_SENTENCE))
    ]
    epochs = int(np.clip(TRAINING_WORDS // len(liked), 5, 30))
    model = Word2Vec(
        sentences, vector_size=size, window=WINDOW, epochs=epochs, sg=1, hs=1, negative=0, sample=0, min_count=1,
        workers=1, seed=seed, callbacks=[Pulse()],
    )  # fmt: skip
    return model.wv[words.tolist()]
