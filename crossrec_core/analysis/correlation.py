"""How related two domains are: the mean of their top canonical correlations, on their shared users alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from crossrec_core.analysis import canonical
from crossrec_core.data.domain import Domain
from crossrec_core.models.alignment import View
from crossrec_core.models.embedding import DIMENSIONS, TOO_SMALL, Embedding, embeddings
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.progress import report
from crossrec_core.work.store import Key, storable

TOP = 5  # the axes behind the headline
SPECTRUM = 10
MIN_SHARED = 10  # with fewer shared users nothing is held out
END_ITEMS = 5
KNOWN_ITEMS = 100  # the ends of an axis are taken from at most this many bestsellers

NO_USERS, TOO_FEW, UNCLEAR = "no shared users", "too few shared users to tell", "no clear relation"
CLEARLY = 1.5  # half-widths of its interval above zero, or a log's many pairs would show relations by chance
STRENGTHS = {0.4: "strongly related", 0.2: "moderately related", 0.0: "weakly related"}
COLUMNS = ["domain_a", "domain_b", "shared_users", "in_sample", "held_out", "chance", "low", "high", "remark"]


@storable
@dataclass(frozen=True, eq=False)
class Correlation:
    """One pair. Where nothing can be held out, `held_out` is 0 and its interval runs from -1 to 1."""

    domain_a: str
    domain_b: str
    shared_users: int  # those whom both embeddings know
    in_sample: float = 0.0
    held_out: float = 0.0
    chance: float = 0.0
    low: float = -1.0
    high: float = 1.0

    @property
    def related(self) -> bool:
        return self.remark in STRENGTHS.values()

    @property
    def remark(self) -> str:
        if self.shared_users <= DIMENSIONS:
            return TOO_FEW if self.shared_users else NO_USERS
        if self.held_out <= CLEARLY * (self.held_out - self.low):
            return UNCLEAR
        return next(words for least, words in STRENGTHS.items() if self.held_out >= least)


@storable
@dataclass(frozen=True, eq=False)
class Correlations:
    table: pd.DataFrame  # COLUMNS; one row a pair
    notes: tuple[str, ...]


@storable
@dataclass(frozen=True, eq=False)
class Pair:
    correlation: Correlation
    spectrum: pd.DataFrame  # axis (from 1), held_out, low, high, in_sample, chance, with_time
    ends: pd.DataFrame  # axis, end (low, high), domain, item, title, fans, position; the most extreme first


def correlations(task: Task) -> Correlations:
    """Every pair of the task's domains that are large enough to embed."""
    return task.store.get(("correlations", *_content(task, task.domains)), lambda: _correlations(task))


def correlation(task: Task, a: str, b: str) -> Correlation:
    """One pair, in either order. A domain too small to embed shares no users with any other."""
    a, b = sorted((a, b))
    return task.store.get(_key(task, a, b), lambda: _measure(task, a, b, _views(task, (a, b))))


def pair(task: Task) -> Pair:
    """The axes that the task's two domains share, and the items that tell what each means."""
    if len(task.domains) != 2:
        raise InputError("A pair needs two different domains.")
    return task.store.get(("pair", *_content(task, task.domains)), lambda: _pair(task, *task.domains))


def _content(task: Task, names: tuple[str, ...]) -> Key:
    return *(task.log[name].digest for name in names), task.settings


def _key(task: Task, a: str, b: str) -> Key:
    return "correlation", *_content(task, (a, b))


def _views(task: Task, names: tuple[str, ...]) -> dict[str, View]:
    return {name: View.of(task.log[name], fitted) for name, fitted in embeddings(task, "word2vec", names).items()}


def _correlations(task: Task) -> Correlations:
    if len(task.domains) < 2:
        raise InputError(f"Correlations need two domains or more, and there is only {some(task.domains)}.")
    if not task.log.activity(task.domains).any():
        rule = task.log[task.target].rule
        raise InputError(f"There are no likes in {some(task.domains)}: a like is {rule}. Check the like rule.")
    views = _views(task, task.domains)
    small = [name for name in task.domains if name not in views]
    notes = [f"Set aside as too small to embed: {some(small, 40)}. {TOO_SMALL}"] if small else []
    if len(views) < 2:
        raise InputError(f"Correlations need two domains that are large enough. {notes[0]}")
    pairs = list(combinations(views, 2))
    found: list[Correlation] = []
    for a, b in pairs:
        report("Relating the domains", len(found), len(pairs))
        if (key := _key(task, a, b)) not in task.store:
            task.store[key] = _measure(task, a, b, views)
        found.append(task.store[key])
    table = pd.DataFrame([[getattr(one, name) for name in COLUMNS] for one in found], columns=COLUMNS)
    if not table.shared_users.any():
        raise InputError(
            f"There are no shared users with likes between {some(views, 40)}, so they cannot be related. "
            "Check that a person has the same user id in every domain."
        )
    if thin := int((table.shared_users <= DIMENSIONS).sum()):
        notes.append(f"Pairs with {DIMENSIONS} shared users or fewer, too few to tell: {thin:,} of {len(table):,}.")
    return Correlations(table, tuple(notes))


def _measure(task: Task, a: str, b: str, views: Mapping[str, View]) -> Correlation:
    if a not in views or b not in views:
        return Correlation(a, b, 0)
    x, y = views[a].shared(views[b])
    if len(x) < 2:
        return Correlation(a, b, len(x))
    axes, seed = min(TOP, len(x) - 1, x.shape[1], y.shape[1]), task.settings.seed
    fitted, chance = (float(spectrum.mean()) for spectrum in canonical.in_sample(x, y, axes, seed))
    if len(x) < MIN_SHARED:
        return Correlation(a, b, len(x), in_sample=fitted, chance=chance)
    value, low, high = canonical.held_out(x, y, axes, seed).mean(slice(None))
    return Correlation(a, b, len(x), fitted, value, chance, low, high)


def _pair(task: Task, a: str, b: str) -> Pair:
    correlations(task)  # names the cause where the two cannot be related
    headline, fitted, views = correlation(task, a, b), embeddings(task, "word2vec"), _views(task, (a, b))
    if headline.shared_users < MIN_SHARED:
        raise InputError(
            f'The axes of "{a}" and "{b}" need {MIN_SHARED} shared users, and they have {headline.shared_users}.'
        )
    x, y = views[a].shared(views[b])
    axes, seed = min(SPECTRUM, len(x) // 2, x.shape[1], y.shape[1]), task.settings.seed
    held = canonical.held_out(x, y, axes, seed)
    spectrum = pd.DataFrame(
        [(axis + 1, *held.mean(slice(axis, axis + 1))) for axis in range(axes)],
        columns=["axis", "held_out", "low", "high"],
    )
    spectrum["in_sample"], spectrum["chance"] = canonical.in_sample(x, y, axes, seed)
    along_a, along_b = canonical.directions(x - x.mean(0), y - y.mean(0), axes)
    users = np.intersect1d(views[a].users, views[b].users)
    spectrum["with_time"] = _with_time(x @ along_a + y @ along_b, users, task.log[a], task.log[b])
    ends = pd.concat(
        _ends(task.log[name], fitted[name], along[:, :TOP]) for name, along in ((a, along_a), (b, along_b))
    )
    return Pair(headline, spectrum, ends.sort_values("axis", kind="stable", ignore_index=True))


def _with_time(scores: np.ndarray, users: np.ndarray, *domains: Domain) -> np.ndarray:
    """How closely each axis follows the mean date of a user's likes; 0 where there are no dates."""
    dates = pd.concat(domain.liked for domain in domains).groupby("user").time.mean().reindex(users)
    return pd.DataFrame(np.column_stack([dates, scores])).corr().iloc[0, 1:].abs().fillna(0).to_numpy()


def _ends(domain: Domain, embedding: Embedding, directions: np.ndarray) -> pd.DataFrame:
    """Rare items lie furthest out but mean nothing to a reader, so only the better-known half takes part."""
    trained = np.flatnonzero(embedding.trained)
    count = min(KNOWN_ITEMS, max(len(trained) // 2, 2 * END_ITEMS))
    known = trained[np.argsort(-domain.popularity[trained], kind="stable")[:count]]
    positions = (embedding.items[known] - embedding.centre) @ directions
    rows = [
        (axis, end, domain.name, domain.items.index[item], domain.items.title.iloc[item], domain.popularity[item], at)
        for axis, along in enumerate(positions.T, 1)
        for end, order in (("low", np.argsort(along)), ("high", np.argsort(-along)))
        for item, at in list(zip(known[order], along[order], strict=True))[: min(END_ITEMS, len(known) // 2)]
    ]
    return pd.DataFrame(rows, columns=["axis", "end", "domain", "item", "title", "fans", "position"])
