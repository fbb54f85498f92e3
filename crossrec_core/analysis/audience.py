"""Who will first use the target within the horizon: a logistic regression, learned one horizon back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv, expit

from crossrec_core.analysis.comparison import LEVEL
from crossrec_core.data.domain import DAY
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError
from crossrec_core.work.progress import report
from crossrec_core.work.store import storable

HORIZONS = (1, 7, 14, 30, 90, 365)  # days; the default is the longest that fits into the log four times
MIN_VISITS = 10
RIDGE = 50.0
SOURCE_RIDGE = 500.0  # a single source must show much before it counts beside overall activity
OVERALL = 6  # the features that come before those of single sources
MODEL, RECENT, CHANCE = "model", "recent activity", "chance"


@storable
@dataclass(frozen=True, eq=False)
class BackTest:
    """The forecast as it would have been made on `date`, against what followed."""

    date: float  # seconds
    users: np.ndarray  # that day's newcomers, best first
    chance: np.ndarray
    came: dict[str, np.ndarray]  # who made a first visit, in the order of MODEL and in that of RECENT
    auc: dict[str, float]  # of MODEL and RECENT

    @property
    def expected(self) -> float:
        return float(self.chance.sum())

    @property
    def actual(self) -> int:
        return int(self.came[MODEL].sum())

    @property
    def curve(self) -> pd.DataFrame:
        """The share of people `contacted`, and the share of first visits found by MODEL, RECENT and CHANCE."""
        sizes = np.unique(np.linspace(0, len(self.users), 101).round().astype(int))
        found = {name: np.append(0, came.cumsum())[sizes] / self.actual for name, came in self.came.items()}
        return pd.DataFrame({"contacted": sizes / len(self.users), **found, CHANCE: sizes / len(self.users)})

    def found(self, size: int) -> pd.DataFrame:
        """First visits `per_1000` people on a list of this size, by `ranking`, with Jeffreys' 95% interval."""
        if size < 1:
            raise InputError(f"A list needs at least one person, not {size}.")
        lists, rows = {name: came[:size] for name, came in self.came.items()} | {CHANCE: self.came[MODEL]}, []
        for name, came in lists.items():
            rate = came.mean()
            low, high = betaincinv(came.sum() + 0.5, (~came).sum() + 0.5, [LEVEL / 2, 1 - LEVEL / 2])
            rows.append((name, min(size, len(came)), 1000 * rate, 1000 * min(low, rate), 1000 * max(high, rate)))
        return pd.DataFrame(rows, columns=["ranking", "size", "per_1000", "low", "high"])


@storable
@dataclass(frozen=True, eq=False)
class Forecast:
    users: np.ndarray  # the target's newcomers who have an event anywhere, best first
    chance: np.ndarray  # of a first visit within the horizon
    horizon: float  # days
    back_test: BackTest | None
    notes: tuple[str, ...]


def forecast(task: Task, horizon: float | None = None, active_within: float | None = None) -> Forecast:
    """`active_within` keeps only people seen in that many days, today and on the dates stepped back to."""
    if task.log.period is None or task.log[task.target].events.time.isna().all():
        raise InputError(
            f'An audience needs times, and "{task.target}" has none. Name them with --column timestamp=NAME.'
        )
    if not task.sources:
        raise InputError(f'An audience is found from what people do in other domains than "{task.target}". Add one.')
    days = (task.log.period[1] - task.log.period[0]) / DAY
    if not days:
        raise InputError("An audience needs times that differ, and all events of this log have the same.")
    if horizon is None:
        horizon = max((usual for usual in HORIZONS if usual <= days / 4), default=days / 4)
    if not 0 < horizon <= days / 2:
        most = int(days / 2) or int(500 * days) / 1000
        raise InputError(
            f"The horizon must be above zero and at most half the log, which is {most:g} days; "
            f"{horizon:g} is not (--horizon)."
        )
    chosen, today = float(horizon), task.log.period[1] + 1
    key = "audience", task.log.digest, task.target, task.sources, chosen, active_within
    return task.store.get(key, lambda: _forecast(task, today, chosen, active_within))


@dataclass(frozen=True, eq=False)
class _Day:
    """The newcomers on one date, what was known of them before it, and who came within the horizon."""

    users: np.ndarray
    features: np.ndarray
    recent: np.ndarray  # events in the last horizon, with ties going to the latest
    came: np.ndarray

    @property
    def teaches(self) -> bool:
        return bool(min(self.came.sum(), (~self.came).sum()) >= MIN_VISITS)


def _forecast(task: Task, today: float, horizon: float, within: float | None) -> Forecast:
    dates = [today - step * horizon * DAY for step in range(3)]
    now, then, before = (_day(task, date, horizon, within, undated=date == today and within is None) for date in dates)
    if not len(now.users) and within is not None:
        raise InputError(f'No newcomer to "{task.target}" was seen in the last {within:g} days (--active-within).')
    if not len(now.users):
        raise InputError(f'Everyone in the log has used "{task.target}" already, so it has no newcomers to approach.')
    if not then.teaches:
        raise InputError(
            f"In the last {horizon:g} days, {then.came.sum():,} of {len(then.users):,} newcomers made a first visit to "
            f'"{task.target}". Learning needs {MIN_VISITS} who came and {MIN_VISITS} who did not: '
            "try another horizon (--horizon) or target."
        )
    chance = _chances(then, now)
    order = np.argsort(-chance, kind="stable")
    if before.teaches:
        return Forecast(now.users[order], chance[order], horizon, _back_test(before, then, dates[1]), ())
    note = (
        f"There is no back-test: the log has too few first visits before its last {horizon:g} days. "
        "The chances are untested; a shorter horizon may allow a test."
    )
    return Forecast(now.users[order], chance[order], horizon, None, (note,))


def _back_test(before: _Day, then: _Day, date: float) -> BackTest:
    scores = {MODEL: _chances(before, then), RECENT: then.recent}
    orders = {name: np.argsort(-score, kind="stable") for name, score in scores.items()}
    came, stayed = then.came.sum(), (~then.came).sum()
    auc = {
        name: float(pd.Series(score).rank()[then.came].mean() - (came + 1) / 2) / int(stayed)
        for name, score in scores.items()
    }
    best = orders[MODEL]
    return BackTest(
        date, then.users[best], scores[MODEL][best], {name: then.came[order] for name, order in orders.items()}, auc
    )


def _day(task: Task, date: float, horizon: float, within: float | None, undated: bool) -> _Day:
    """An event with no time may be from any day, so it makes no feature, and in the target it ends being a newcomer."""
    report("Finding the audience")
    size, span = len(task.log.users), horizon * DAY
    present, visit = np.zeros(size, bool), np.full(size, np.inf)
    oldest, newest, counts = np.zeros(size), np.full(size, np.inf), []
    for name, domain in task.log.domains.items():
        user, age = domain.events["user"].to_numpy(), date - domain.events.time.to_numpy()
        present[user if undated else user[(age > 0) & (age <= (within or np.inf) * DAY + 1)]] = True
        if name == task.target:
            np.minimum.at(visit, user, np.where(np.isnan(age), -np.inf, -age))
        elif name in task.sources:
            user, age = user[age > 0], age[age > 0]
            np.maximum.at(oldest, user, age)
            np.minimum.at(newest, user, age)
            counts.append(
                [np.bincount(part, minlength=size) for part in (user, user[age <= span], user[age <= span / 4])]
            )
    users = np.flatnonzero(present & (visit >= 0))
    table = np.array(counts, np.float32)[:, :, users]  # sources × windows × users
    totals, blank = table.sum(0), np.isinf(newest[users])
    ages = np.where(blank, max(oldest.max(), span), [oldest[users], newest[users]]) / span
    columns = np.log1p(np.vstack([totals, (table[:, 0] > 0).sum(0), 30 * ages, table[:, 0], table[:, 1]]))
    return _Day(users, columns.T, totals[1] + 1 / (1 + ages[1]), visit[users] < span)


def _chances(past: _Day, day: _Day) -> np.ndarray:
    """Ridge logistic regression by Newton's method, fitted on `past` and applied to `day`."""
    centre, spread = past.features.mean(0), np.maximum(past.features.std(0), 0.1)
    known, asked = (np.column_stack([np.ones(len(one.users)), (one.features - centre) / spread]) for one in (past, day))
    ridge, weights = np.repeat([0, RIDGE, SOURCE_RIDGE], [1, OVERALL, len(centre) - OVERALL]), np.zeros(known.shape[1])
    for _ in range(50):
        report()
        chance = expit(known @ weights)
        curvature = known.T @ (known * (chance * (1 - chance))[:, None]) + np.diag(ridge)
        step = np.linalg.solve(curvature, known.T @ (past.came - chance) - ridge * weights)
        weights += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    return expit(asked @ weights)
