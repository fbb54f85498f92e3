"""A task with some answers hidden: what the blend learns its weights from, and what every evaluation scores."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.data import splits
from crossrec_core.models.lists import Filter, Rules
from crossrec_core.models.task import People, Task
from crossrec_core.models.twins import twins

MIN_INNER = 2
MOST_INNER = 1000


@dataclass(frozen=True, eq=False)
class Trial:
    task: Task  # on what the split left
    filter: Filter
    people: People  # those with an answer
    seen: csr_array
    answers: csr_array

    @classmethod
    def of(cls, whole: Task, split: splits.Split, users: np.ndarray, rules: Rules | None = None) -> "Trial":
        """What a person has seen is no answer, nor is a twin of it. Only the scoring knows the whole log's twins."""
        task = whole.on(split.train)
        # An item with no event left is in the catalogue only because someone goes on to choose it.
        gone = np.flatnonzero(np.bincount(task.log[task.target].events["item"], minlength=split.hidden.shape[1]) == 0)
        rules = rules or Rules()
        filter_ = Filter(task, replace(rules, block=(*rules.block, *gone.tolist())))
        if rules.active_within is not None:
            users = users[task.log.active(rules.active_within)[users]]
        answers = split.answers(users)
        answers = answers - answers * filter_.seen(People.of(task, users), twins(whole)).sign()
        answers.eliminate_zeros()
        answers.sort_indices()
        asked = np.flatnonzero(np.diff(answers.indptr))
        people = People.of(task, users[asked])
        return cls(task, filter_, people, filter_.seen(people), answers[asked])


def population(task: Task, existing: bool) -> np.ndarray:
    """Who can stand in: for newcomers, the target's users known from elsewhere; else those with two likes in it."""
    activity = task.log[task.target].activity
    return np.flatnonzero(activity > 1 if existing else (activity > 0) & task.log.known(task.sources))


def hide(task: Task, users: np.ndarray, existing: bool) -> splits.Split:
    if not existing:
        return splits.hide_users(task.log, task.target, users)
    return (splits.hide_latest if task.repeats else splits.hide_fifth)(task.log, task.target, users, task.settings.seed)


def inner_trial(task: Task, existing: bool) -> Trial | None:
    """The hidden users from whom weights are learned, or None where there are too few."""
    members = population(task, existing)
    count = min(len(members) if existing else len(members) // splits.FOLDS, MOST_INNER)
    if count < MIN_INNER:
        return None
    users = splits.sample(members, count, task.settings.seed)
    trial = Trial.of(task, hide(task, users, existing), users)
    return trial if len(trial.people) >= MIN_INNER else None
