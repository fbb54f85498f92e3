"""Who is hidden and how: the folds of the protocols `newcomers`, `existing` and `later`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from crossrec_core.analysis.comparison import MIN_USERS
from crossrec_core.data import splits
from crossrec_core.models.lists import Rules
from crossrec_core.models.task import Task
from crossrec_core.models.trial import Trial, hide, population
from crossrec_core.work.errors import InputError, some

PROTOCOLS = ("newcomers", "existing", "later")
MOST_USERS = 5000  # scored per group, which keeps a recall's interval within ±1.4 points however it is spread
DATES = (0.55, 0.7, 0.85)  # the back-test's dates, as shares of the target's likes that lie before them


@dataclass(frozen=True, eq=False)
class Fold:
    split: Callable[[], splits.Split]
    users: np.ndarray

    def trial(self, task: Task, rules: Rules | None = None) -> Trial:
        return Trial.of(task, self.split(), self.users, rules)


@dataclass(frozen=True, eq=False)
class Plan:
    folds: list[Fold]
    notes: tuple[str, ...]


def usual_protocol(task: Task, dated: bool) -> str:
    if dated:
        return "later"
    return "existing" if task.repeats or not task.log.known(task.sources).any() else "newcomers"


def plan(task: Task, protocol: str, cutoff: float | None = None, group: str | None = None) -> Plan:
    """The one population and set of folds of a comparison. `group` keeps `later` to newcomers or to existing users."""
    if protocol not in PROTOCOLS:
        raise InputError(f'There is no protocol "{protocol}". Choose from {", ".join(PROTOCOLS)}.')
    task.log[task.target].require_likes()
    if protocol == "later":
        return _later(task, cutoff, group)
    if cutoff is not None:
        raise InputError("A cutoff date belongs to the protocol later: add --protocol later.")
    existing, seed = protocol == "existing", task.settings.seed
    members = population(task, existing)
    if len(members) < MIN_USERS:
        who = "have two likes or more in it" if existing else "also have a like in a source or a link in a graph"
        hint = "" if existing else " With one domain and no graph, use --protocol existing."
        raise InputError(
            f'Only {len(members)} users of "{task.target}" {who}; a split needs {MIN_USERS}.'
            + ("" if task.sources else hint)
        )
    scored = splits.sample(members, MOST_USERS, seed)
    # No fold hides more than a fifth of the newcomers' stand-ins, so a sample of a large log needs fewer folds.
    count = 1 if existing else -(-splits.FOLDS * len(scored) // len(members))
    folds = [Fold(partial(hide, task, users, existing), users) for users in splits.folds(scored, seed, count)]
    return Plan(folds, _sampled(len(scored), len(members)))


def day(seconds: float) -> str:
    return str(pd.Timestamp(seconds, unit="s").date())


def _later(task: Task, cutoff: float | None, group: str | None) -> Plan:
    log, times = task.log, task.log[task.target].liked.time.dropna()
    if times.empty:
        raise InputError(f'The protocol later needs times, and "{task.target}" has none.')
    dates = np.unique(times.quantile(DATES)) if cutoff is None else np.array([cutoff])
    dates = dates[(dates > times.min()) & (dates <= times.max())]
    if not len(dates):
        raise InputError(
            f'The likes in "{task.target}" run from {day(times.min())} to {day(times.max())}; '
            "a back-test needs a date with likes before and after it."
        )
    folds, offered, strangers = [], 0, 0
    undated = {name: domain.events["user"][domain.events.time.isna()] for name, domain in log.domains.items()}
    unsure = np.isin(np.arange(len(log.users)), undated[task.target])  # their first visit may have been any day
    for date, until in zip(dates, [*dates[1:], np.inf], strict=True):
        split = splits.hide_after(log, task.target, date, until)
        came, new = split.hidden.activity > 0, split.train.newcomers(task.target)
        known = split.train.known(task.sources) & ~unsure
        both = {"newcomers": came & new & known, "existing": came & (split.train[task.target].activity > 0)}
        groups = [mask for name, mask in both.items() if group in (None, name)]
        offered, strangers = offered + np.sum(groups), strangers + (came & new & ~known).sum()
        users = [splits.sample(np.flatnonzero(mask), MOST_USERS // len(dates), task.settings.seed) for mask in groups]
        if sum(map(len, users)):
            folds.append(
                Fold(partial(splits.hide_after, log, task.target, date, until), np.sort(np.concatenate(users)))
            )
    if offered < MIN_USERS:
        who = "people known from elsewhere who first came to" if group == "newcomers" else "known people with a like in"
        raise InputError(
            f'A back-test needs {MIN_USERS} {who} "{task.target}" after {day(dates[0])}; the log has {offered}.'
        )
    notes = [f"The back-test hides all that follows {', then '.join(map(day, dates))}."]
    if lost := {name: len(undated[name]) for name in task.domains if len(undated[name])}:
        notes.append(f"{sum(lost.values()):,} events in {some(lost)} have no time, so the back-test cannot use them.")
    if strangers and group != "existing":
        notes.append(f"{strangers:,} people first appear after the date. Nothing was known of them, so none is scored.")
    if any("time" not in graph.rows for graph in log.graphs):
        notes.append("Links have no dates, so the back-test uses them as they stand today.")
    return Plan(folds, (*notes, *_sampled(sum(len(fold.users) for fold in folds), offered)))


def _sampled(scored: int, members: int) -> tuple[str, ...]:
    return (f"Figures come from a seeded sample of {scored:,} of {members:,} users.",) if scored < members else ()
