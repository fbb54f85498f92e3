"""Runs a protocol's folds, and keeps each method's lists beside the hidden answers."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from crossrec_core.analysis.protocols import Fold, plan
from crossrec_core.models.blend import warm
from crossrec_core.models.embedding import embeddings
from crossrec_core.models.lists import Rules
from crossrec_core.models.methods import METHODS
from crossrec_core.models.popular import Popular
from crossrec_core.models.task import Task
from crossrec_core.models.twins import twins
from crossrec_core.work.errors import InputError
from crossrec_core.work.parallel import side_by_side
from crossrec_core.work.store import storable


@storable
@dataclass(frozen=True, eq=False)
class Outcome:
    """A row per scored user and fold."""

    people: pd.DataFrame  # user, existing, activity (the likes that the fit knew)
    answers: csr_array
    lists: dict[str, np.ndarray]
    served: dict[str, np.ndarray]
    notes: tuple[str, ...]


def run_folds(
    task: Task,
    protocol: str,
    cutoff: float | None,
    only: str | None,
    names: tuple[str, ...],
    depth: int,
    rules: Rules,
) -> Outcome:
    planned = plan(task, protocol, cutoff, only)
    if protocol != "later":
        warm(task)
        if "cosine" in names:
            embeddings(task, "word2vec", task.sources)
    parts = list(side_by_side(partial(_score, task, names, depth, rules), planned.folds, "Scoring hidden likes"))
    served = {name: np.concatenate([part.served[name] for part in parts]) for name in names}
    return Outcome(
        pd.concat([part.people for part in parts], ignore_index=True),
        vstack([part.answers for part in parts], format="csr"),
        {name: np.concatenate([part.lists[name] for part in parts]) for name in names},
        served,
        (*planned.notes, *twin_note(task), *dict.fromkeys(note for part in parts for note in part.notes)),
    )


def _score(task: Task, names: tuple[str, ...], depth: int, rules: Rules, fold: Fold) -> Outcome:
    trial, lists, served, notes = fold.trial(task, rules), {}, {}, []
    for name in names:
        try:
            made = trial.filter.lists(METHODS[name](trial.task), trial.people, depth)
            lists[name], served[name] = made.items, made.served
        except InputError as error:
            notes.append(f"Where {name} could not be fitted, its users got bestsellers. {error}")
            lists[name] = trial.filter.lists(Popular(trial.task), trial.people, depth).items
            served[name] = np.zeros(len(trial.people), bool)
    users, log = trial.people.users, trial.task.log
    existing = ~log.newcomers(task.target)[users] & (log[task.target].activity[users] > 0)
    people = pd.DataFrame({"user": users, "existing": existing, "activity": log.activity(task.domains)[users]})
    return Outcome(people, trial.answers, lists, served, tuple(notes))


def twin_note(task: Task) -> tuple[str, ...]:
    count = len({item for pairs in twins(task).values() for item in pairs.indices.tolist()})
    note = (
        f'Items of "{task.target}" with a twin in a source (the same item, listed twice): {count:,}. '
        "A twin of a person's own item is neither listed nor counted as an answer."
    )
    return (note,) if count else ()
