"""Would linking more accounts pay? A source's gain when only some of the shared users are known to be shared."""

from dataclasses import asdict, replace
from functools import partial

import numpy as np
import pandas as pd

from crossrec_core.analysis.bench import Bench, Sources
from crossrec_core.analysis.comparison import compare
from crossrec_core.analysis.protocols import Fold
from crossrec_core.analysis.trials import Trials
from crossrec_core.data import splits
from crossrec_core.models.embedding import embedding_key, embeddings
from crossrec_core.models.trial import Trial
from crossrec_core.work.parallel import side_by_side

KEPT = (1 / 8, 1 / 4, 1 / 2)


def linking(trials: Trials, base: Sources, candidate: str) -> pd.DataFrame:
    """A row per share of links `kept`, with the `shared_users` that leaves, on the selection's own users and folds.

    `step` is what the doubling since the row before added to the gain.
    """

    def compute() -> pd.DataFrame:
        log, folds = trials.task.log, trials.plan.folds
        shared = log[candidate].shared(log[trials.task.target])
        order = np.random.default_rng(trials.task.settings.seed).permutation(shared)
        work = [(fold, order[round(share * len(order)) :]) for share in KEPT for fold in folds]
        parts = list(side_by_side(partial(_recalls, replace(trials), base, candidate), work, "Unlinking accounts"))
        levels = [np.hstack(parts[start : start + len(folds)]) for start in range(0, len(parts), len(folds))]
        levels.append(np.array(list(trials.recalls("source", base, [candidate]))))
        rows = []
        for place, (share, (before, after)) in enumerate(zip((*KEPT, 1), levels, strict=True)):
            row = {"kept": share, "shared_users": round(share * len(shared)), **asdict(compare(after, before))}
            if place:
                earlier = levels[place - 1][1] - levels[place - 1][0]
                step = compare(after - earlier, before)
                row |= {"step": step.gain, "step_low": step.low, "step_high": step.high, "step_verdict": step.verdict}
            rows.append(row)
        return pd.DataFrame(rows)

    return trials.task.store.get(("linking", *trials.key, base, candidate), compute)


def _recalls(trials: Trials, base: Sources, candidate: str, work: tuple[Fold, np.ndarray]) -> np.ndarray:
    fold, unlinked = work
    split = fold.split()
    train = splits.hide_users(split.train, candidate, np.setdiff1d(unlinked, fold.users)).train
    trial = Trial.of(trials.task, replace(split, train=train), fold.users, trials.rules)
    # An unlinked account still teaches the source's own embedding.
    whole = embeddings(replace(trial.task, log=split.train), "svd", [candidate]).get(candidate)
    trial.task.store[embedding_key(trial.task, train[candidate], "svd")] = whole
    bench = Bench(trial, trials.protocol == "existing", trials.top)
    return np.array([bench.mixed(base), bench.mixed(tuple(sorted((*base, candidate))))])
