"""A log: its users, its domains and its graphs, all by position."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from crossrec_core.data.domain import DAY, Domain, digest_of, meant
from crossrec_core.data.graph import Graph
from crossrec_core.work.errors import InputError, some


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a log came from, and what reading it found."""

    name: str = "log"
    generated: bool = False
    arguments: tuple[str, ...] = ()  # the command-line words that read it again, with bare file names
    notes: tuple[str, ...] = ()
    left_out: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["file", "line", "reason"]))

    def given(self, option: str) -> list[str]:
        """The values that the log was read with for a command-line option."""
        return [value for word, value in pairwise(self.arguments) if word == option]


@dataclass(frozen=True, eq=False)
class Log:
    users: pd.Index  # text ids, sorted; those that only a graph knows too
    domains: Mapping[str, Domain]  # sorted by name
    graphs: tuple[Graph, ...] = ()  # sorted by side and name
    loose_items: pd.Index = field(default_factory=lambda: pd.Index([], dtype=str))  # in a graph, but in no domain
    origin: Origin = field(default_factory=Origin)

    def __getitem__(self, name: str) -> Domain:
        if (name := meant(name, self.domains)) not in self.domains:
            raise InputError(f'There is no domain "{name}". The log has {some(self.domains, 40)}.')
        return self.domains[name]

    def ids(self, side: str) -> pd.Index:
        """The users' ids, or the items' over all domains."""
        return self.users if side == "user" else self.loose_items.append([d.items.index for d in self.domains.values()])

    def span(self, name: str) -> slice:
        """A domain's items among the nodes of an item graph: domain after domain, then the loose items."""
        names = list(self.domains)
        start = sum(len(self.domains[earlier].items) for earlier in names[: names.index(name)])
        return slice(start, start + len(self[name].items))

    @cached_property
    def digest(self) -> str:
        return digest_of([one.digest for one in self.domains.values()], [one.digest for one in self.graphs])

    @cached_property
    def period(self) -> tuple[float, float] | None:
        """The first and last time in seconds, or None for a log without times."""
        times = np.concatenate([domain.events.time.agg(["min", "max"]) for domain in self.domains.values()])
        return None if np.isnan(times).all() else (float(np.nanmin(times)), float(np.nanmax(times)))

    def activity(self, names: Iterable[str]) -> np.ndarray:
        """Each user's likes in these domains."""
        return sum((self[name].activity for name in names), np.zeros(len(self.users), np.int64))

    def known(self, names: Iterable[str]) -> np.ndarray:
        """Which users have a like in any of these domains, or a link in any graph."""
        linked = [graph.linked for graph in self.graphs if graph.side == "user"]
        return np.any([self.activity(names) > 0, *linked], axis=0)

    def since(self, days: float) -> float:
        """The time this many days before the log's end."""
        if self.period is None:
            raise InputError("--active-within needs a log with times, and this one has none.")
        return self.period[1] - days * DAY

    def active(self, days: float) -> np.ndarray:
        """Which users have an event, in any domain, in the log's last days."""
        return np.fmax.reduce([domain.last_seen for domain in self.domains.values()]) >= self.since(days)

    def newcomers(self, target: str) -> np.ndarray:
        """Which users have no event in the target."""
        return np.diff(self[target].seen.indptr) == 0
