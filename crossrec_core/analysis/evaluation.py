"""Every method against the baseline, on the same hidden likes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from crossrec_core.analysis import metrics
from crossrec_core.analysis.comparison import MIN_USERS, compare, interval
from crossrec_core.analysis.outcome import Outcome, run_folds
from crossrec_core.models.algebra import among
from crossrec_core.models.lists import Rules
from crossrec_core.models.methods import DEFAULT, METHODS, checked
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError

DEPTH = 100  # lists are kept this long, so that any shorter length needs no refit
BANDS = (1, 3, 10, 30, 100)  # of known likes; each is the start of a band
FIRST_COLUMNS = (
    "method", "recall", "low", "high", "ndcg", "coverage", "novelty", "gain", "gain_low", "gain_high", "verdict",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Evaluation:
    target: str
    protocol: str
    top: int
    baseline: str
    groups: dict[str, pd.DataFrame]  # `newcomers`, `existing` or, for `later`, both; one row a method, best first
    by_activity: pd.DataFrame  # group, likes, users, method, and the measures
    notes: tuple[str, ...]

    @property
    def leader(self) -> str:
        """The best method that clearly beats the baseline; failing that, the default or the best of the rest."""
        table = next(iter(self.groups.values()))
        choices = table.verdict == "helps", table.method == DEFAULT, table.method != self.baseline
        return next((method for choice in choices for method in table.method[choice]), self.baseline)

    @property
    def table(self) -> pd.DataFrame:
        """One row a method. Where `later` has both groups, existing users' figures follow in columns of their own."""
        first, *others = self.groups.values()
        for other in others:
            figures = other.drop(columns="group").set_index("method").add_prefix("existing_")
            first = first.join(figures, on="method")
        return first


def usual_methods(task: Task, protocol: str) -> list[str]:
    """The methods that have something to work with."""
    histories = protocol != "newcomers"
    fits = {
        "trending": task.log[task.target].events.time.notna().any(),
        "buy-again": task.repeats and histories,
        "cosine": bool(task.sources),
        "mapping": bool(task.sources),
        "kernel": histories or any(graph.side == "user" for graph in task.log.graphs),
    }
    return [method for method in METHODS if fits.get(method, True)]


def evaluate(
    task: Task,
    protocol: str = "newcomers",
    cutoff: float | None = None,
    top: int = 50,
    methods: Sequence[str] | None = None,
    rules: Rules | None = None,
    only: str | None = None,
) -> Evaluation:
    baseline = "buy-again" if task.repeats and "newcomers" not in (protocol, only) else "popular"
    names = tuple(sorted({*map(checked, methods or usual_methods(task, protocol)), "popular", baseline}))
    request = protocol, cutoff, only, names, max(top, DEPTH), rules or Rules()
    outcome = task.store.get(("evaluation", *task.key, *request), lambda: run_folds(task, *request))
    groups, bands, notes = {}, [], [*outcome.notes, *length_note(task, top)]
    for group, rows in outcome.people.groupby(np.where(outcome.people.existing, "existing", "newcomers")):
        if rows.user.nunique() < MIN_USERS:
            who = "existing" if group == "existing" else "first-time"
            notes.append(f"Only {rows.user.nunique()} {who} users could be scored; figures need {MIN_USERS}.")
            continue
        weights = _like_real_newcomers(task, rows.activity) if protocol == "newcomers" else None
        groups[str(group)] = _measures(task, outcome, rows, top, baseline, weights).assign(group=group)
        for band, part in rows.groupby(np.digitize(rows.activity, BANDS)):
            if part.user.nunique() >= MIN_USERS:
                bands.append(_measures(task, outcome, part, top, baseline).assign(group=group, likes=_label(band)))
    if not groups:
        raise InputError(notes[-1] if len(outcome.people) else "No hidden user is left with a like to be found.")
    by_activity = pd.concat(bands, ignore_index=True) if bands else pd.DataFrame()
    ordered = dict(sorted(groups.items(), reverse=True))
    return Evaluation(task.target, protocol, top, baseline, ordered, by_activity, tuple(notes))


def length_note(task: Task, top: int) -> tuple[str, ...]:
    liked = np.count_nonzero(task.log[task.target].popularity)
    note = (
        f'A list of {top:,} covers much of the {liked:,} liked items in "{task.target}", so methods can differ little.'
    )
    return (note,) if 2 * top > liked else ()


def _measures(
    task: Task, outcome: Outcome, rows: pd.DataFrame, top: int, baseline: str, weights: np.ndarray | None = None
) -> pd.DataFrame:
    at, popularity = rows.index.to_numpy(), task.log[task.target].popularity
    answers, lists = outcome.answers[at], {name: items[at, :top] for name, items in outcome.lists.items()}
    found = {name: among(items, answers) for name, items in lists.items()}
    person = pd.factorize(rows.user)[0]

    def per_user(values: np.ndarray) -> np.ndarray:
        """Someone scored at several dates counts once."""
        return np.bincount(person, values) / np.bincount(person)

    recalls, table = {name: per_user(metrics.recall(hits, answers)) for name, hits in found.items()}, []
    for name, items in lists.items():
        versus = compare(recalls[name], recalls[baseline], rivals=max(len(lists) - 1, 1))
        row = {
            "method": name,
            **dict(zip(("recall", "low", "high"), np.clip(interval(recalls[name]), 0, 1), strict=True)),
        }
        others: dict[str, Any] = {
            "ndcg": np.clip(interval(per_user(metrics.ndcg(found[name], answers))), 0, 1),
            "coverage": metrics.coverage(items, int(np.count_nonzero(popularity))),
            "novelty": interval(per_user(metrics.novelty(items, popularity))),
        }
        row |= {measure: figures[0] for measure, figures in others.items()}
        if name != baseline:
            row |= {"gain": versus.gain, "gain_low": versus.low, "gain_high": versus.high, "verdict": versus.verdict}
        if weights is not None:
            row["reweighted"] = interval(recalls[name], weights)[0]
        row |= {"overlap": metrics.overlap(items, lists["popular"]), "served": outcome.served[name][at].mean()}
        for measure, (_, low, high) in others.items():
            row |= {f"{measure}_low": low, f"{measure}_high": high}
        table.append(row | {"users": versus.users})
    result = pd.DataFrame(table)
    result = result.reindex(columns=[*FIRST_COLUMNS, *(name for name in result if name not in FIRST_COLUMNS)])
    return result.sort_values("recall", ascending=False, kind="stable", ignore_index=True)


def _like_real_newcomers(task: Task, activity: pd.Series) -> np.ndarray | None:
    """Weights that give the stand-ins the real newcomers' mix of activity, or None where there are hardly any."""
    real = task.log.activity(task.sources)[task.log.newcomers(task.target) & task.log.known(task.sources)]
    bands = np.digitize(activity, BANDS)
    weights = np.bincount(np.digitize(real, BANDS), minlength=len(BANDS) + 1)[bands] / np.bincount(bands)[bands]
    return weights if len(real) >= MIN_USERS and weights.any() else None


def _label(band: int) -> str:
    if band in (0, len(BANDS)):
        return f"{BANDS[-1]} or more" if band else "none"
    return f"{BANDS[band - 1]} to {BANDS[band] - 1}"
