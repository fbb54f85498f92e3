"""One user's list from a fit that never saw their answers, so that hits can be marked."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from crossrec_core.data import splits
from crossrec_core.models.blend import warm
from crossrec_core.models.lists import Rules
from crossrec_core.models.task import NOBODY, Task
from crossrec_core.models.trial import Trial, hide, population
from crossrec_core.study import listing
from crossrec_core.work.errors import InputError


@dataclass(frozen=True, eq=False)
class Rehearsal:
    table: pd.DataFrame  # a list, with the column `hit`
    hidden: pd.DataFrame  # item, title: the likes that the fit never saw
    as_newcomer: bool  # all of their target history was hidden, not a fifth of it


def rehearse(task: Task, method: str, rules: Rules, top: int, user: str) -> Rehearsal:
    """Someone known from elsewhere stands in for a newcomer; of anyone else a fifth of the likes is hidden."""
    position, target = task.log.users.get_indexer([user])[0], task.log[task.target]
    if position == NOBODY:
        raise InputError(f'There is no user "{user}" in the log.')
    existing = position not in population(task, False)
    members = population(task, existing)
    if position not in members:
        raise InputError(f'"{user}" has too few likes in "{task.target}" to hide any.')
    folds = [members] if existing else splits.folds(members, task.settings.seed)
    number = next(number for number, fold in enumerate(folds) if position in fold)

    def build() -> Trial:
        warm(task)
        return Trial.of(task, hide(task, folds[number], existing), folds[number])

    trial = task.store.get(("rehearsal", *task.key, existing, number), build, view=True)
    trial.task.store.results |= task.store.only("embedding").results
    rules = replace(rules, block=(*rules.block, *trial.filter.rules.block))
    made = listing.for_users(trial.task, method, rules, top, pd.Index([user])).table
    hidden = target.items.iloc[trial.answers[np.flatnonzero(trial.people.users == position)].indices]
    table = made.assign(hit=made["item"].isin(hidden.index))
    return Rehearsal(table, hidden.title.rename_axis("item").reset_index(), not existing)
