"""The kernel model's predictions for pairs of ids."""

import numpy as np
import pandas as pd

from crossrec_core.data.load import Source, read_ids
from crossrec_core.models import kernel_fit
from crossrec_core.models.task import NOBODY, Task
from crossrec_core.study.requests import in_target

SCALES = {"rating": "ratings", "count": "natural logarithms of counts", "event": "scores from 0 to 1"}


def predict(task: Task, pairs: Source, rank: int | None) -> pd.DataFrame:
    """A row for every pair. `attrs["notes"]` gives the scale and counts the unknown ids."""
    log, table = task.log, read_ids(pairs, ("user", "item", "domain"), task.log)
    users = log.users.get_indexer(table["user"])
    # An item is sought in the target, then among those that only a graph knows.
    here, loose = log[task.target].items.index.get_indexer(table["item"]), log.loose_items.get_indexer(table["item"])
    placed = sum(len(domain.items) for domain in log.domains.values())
    items = np.select([here >= 0, loose >= 0], [here + log.span(task.target).start, loose + placed], NOBODY)
    items[~in_target(task, table)] = NOBODY
    notes = [*table.attrs.get("notes", ()), f"Predictions are {SCALES[log[task.target].rule.kind]}."]
    for kind, unknown in (("user", users == NOBODY), ("item", items == NOBODY)):
        if unknown.any():
            notes.append(f"{unknown.sum():,} of {len(table):,} pairs name an unknown {kind}, taken for a typical one.")
    result = table[["user", "item"]].assign(prediction=kernel_fit.predict(task, users, items, rank))
    result.attrs = {"notes": tuple(notes)}
    return result
