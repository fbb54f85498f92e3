"""Ways to hide events. Positions stay as they are; likes are derived afterwards, from what is left."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.data.domain import Domain
from crossrec_core.data.log import Log

FOLDS = 5

Hidden = Callable[[pd.DataFrame], np.ndarray]  # which rows with `user`, `item` and `time` to hide


@dataclass(frozen=True, eq=False)
class Split:
    train: Log
    hidden: Domain  # the target's events that are to be found again

    def answers(self, users: np.ndarray) -> csr_array:
        return self.hidden.likes[users]


def folds(members: np.ndarray, seed: int, count: int = FOLDS) -> list[np.ndarray]:
    """Deal positions into sorted folds of near-equal size."""
    dealt = np.random.default_rng(seed).permutation(members)
    return [np.sort(dealt[fold::count]) for fold in range(count)]


def sample(members: np.ndarray, most: int, seed: int) -> np.ndarray:
    """At most this many of the positions, sorted."""
    return np.sort(np.random.default_rng([seed, 1]).permutation(members)[:most])


def hide_users(log: Log, target: str, users: np.ndarray) -> Split:
    return _hide(log, target, lambda rows: np.isin(rows["user"], users))


def hide_items(log: Log, target: str, items: np.ndarray) -> Split:
    return _hide(log, target, lambda rows: np.isin(rows["item"], items))


def hide_pairs(log: Log, target: str, pairs: pd.DataFrame) -> Split:
    def key(rows: pd.DataFrame) -> pd.Series:
        return rows["user"].astype(np.int64) * len(log[target].items) + rows["item"]

    return _hide(log, target, lambda rows: key(rows).isin(key(pairs)).to_numpy())


def hide_fifth(log: Log, target: str, users: np.ndarray, seed: int) -> Split:
    """Hide a fifth of the target likes of each of these users, and at least one."""
    liked = log[target].liked
    liked = liked[np.isin(liked["user"], users)].sample(frac=1, random_state=seed)
    share = np.maximum(1, np.round(log[target].activity / FOLDS))
    return hide_pairs(log, target, liked[liked.groupby("user").cumcount() < share[liked["user"]]])


def hide_latest(log: Log, target: str, users: np.ndarray, seed: int) -> Split:
    """Hide the latest fifth of each of these users' target events, so that an answer may repeat an earlier like."""
    events = log[target].events
    theirs = events[np.isin(events["user"], users)].sample(frac=1, random_state=seed)
    by_user = theirs.sort_values("time", kind="stable", na_position="first").groupby("user")
    late = by_user.cumcount(ascending=False) < np.maximum(1, np.round(by_user["item"].transform("size") / FOLDS))
    gone = events.index.isin(late.index[late])
    untagged = hide_pairs(log, target, events[gone]).train
    return Split(replace(untagged, domains={**log.domains, target: log[target].keep(~gone)}), log[target].keep(gone))


def hide_after(log: Log, target: str, cutoff: float, until: float = np.inf) -> Split:
    """Hide everything from `cutoff` on, in every domain. Events with no time may be later, so they go too."""
    early = {name: (domain.events.time < cutoff).to_numpy() for name, domain in log.domains.items()}
    untagged = log
    if any("time" in graph.rows for graph in log.graphs):
        for name, domain in log.domains.items():
            untagged = hide_pairs(untagged, name, domain.events[~early[name]]).train
    graphs = tuple(
        graph.keep(~(graph.rows.time >= cutoff).to_numpy()) if "time" in graph.rows else graph
        for graph in untagged.graphs
    )
    domains = {name: domain.keep(early[name]) for name, domain in log.domains.items()}
    hidden = log[target].keep(log[target].events.time.between(cutoff, until, inclusive="left").to_numpy())
    return Split(replace(log, domains=domains, graphs=graphs), hidden)


def _hide(log: Log, target: str, which: Hidden) -> Split:
    """Hide some of the target's events, and the tag rows that would give them away."""
    span, graphs = log.span(target), []
    for graph in log.graphs:
        if "time" in graph.rows:
            inside = graph.rows["item"].between(span.start, span.stop - 1).to_numpy()
            graph = graph.keep(~(inside & which(graph.rows.assign(item=graph.rows["item"] - span.start))))
        graphs.append(graph)
    gone = which(log[target].events)
    domains = {**log.domains, target: log[target].keep(~gone)}
    return Split(replace(log, domains=domains, graphs=tuple(graphs)), log[target].keep(gone))
