"""The five methods on Last.fm's log listen counts, beside cmfrec: python benchmarks/kernels.py DATA_FOLDER

DATA_FOLDER is hetrec2011-lastfm-2k, or holds it as `lastfm`. Times are CPU seconds a fold on one core.
"""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from cmfrec import CMF
from scipy.sparse import coo_matrix, hstack

from crossrec_core.analysis.kernels import kernels
from crossrec_core.data import splits
from crossrec_core.data.load import load
from crossrec_core.models.kernel_fit import METHODS, features, fit, graphs_on, observed
from crossrec_core.models.task import Task
from crossrec_core.work.parallel import workers

RANKS = (5, 10)
PEER_BIAS_RIDGES = (0.5, 10.0)  # users, items
PEER_SETTINGS = list(product(("links", "eigenvectors"), (6.0, 10.0), (0.1, 1.0)))  # side data, ridge, side weight


def ours(task: Task, answers: pd.DataFrame, rank: int, method: str) -> np.ndarray:
    return fit(task, rank, method).predict(answers["user"].to_numpy(), answers["item"].to_numpy())


def peer(task: Task, answers: pd.DataFrame, rank: int, form: str, ridge: float, weight: float) -> np.ndarray:
    """cmfrec with the same graphs: as their sparse matrices, or as our eigenvector features."""
    domain, sides = task.log[task.target], []
    for side, size in zip(("user", "item"), domain.shape, strict=True):
        graphs = graphs_on(task, side)
        if form == "links":
            sides.append(coo_matrix(hstack([graph.matrix[:size] > 0 for graph in graphs]), dtype=np.float32))
        else:
            sides.append(np.hstack([features(task, graph)[:size] for graph in graphs]))
    pairs, sparse = observed(domain), form == "links"
    model = CMF(
        k=rank, lambda_=np.array([*PEER_BIAS_RIDGES, *[ridge] * 4]), w_user=weight, w_item=weight,
        NA_as_zero_user=sparse, NA_as_zero_item=sparse, nthreads=1, verbose=False, precompute_for_predictions=False,
    )  # fmt: skip
    model.fit(coo_matrix((pairs.value, (pairs["user"], pairs["item"])), domain.shape), U=sides[0], I=sides[1])
    return model.predict(answers["user"].to_numpy(), answers["item"].to_numpy())


def measure(task: Task) -> pd.DataFrame:
    """Five folds. Each run starts from an empty store, so its time includes its eigenvectors."""
    pairs, rows = observed(task.log[task.target]), []
    runs = [(method, ours, (method,)) for method in METHODS] + [("cmfrec", peer, one) for one in PEER_SETTINGS]
    for part in splits.folds(np.arange(len(pairs)), 0):
        answers = pairs.iloc[part]
        train = splits.hide_pairs(task.log, task.target, answers).train
        for rank, (method, run, setting) in product(RANKS, runs):
            start = process_time()
            errors = run(Task(train, task.target), answers, rank, *setting) - answers.value.to_numpy()
            rows.append((rank, method, str(setting), np.sqrt(np.mean(errors**2)), process_time() - start))
    table = pd.DataFrame(rows, columns=["rank", "method", "setting", "rmse", "seconds"])
    table = table.groupby(["rank", "method", "setting"], as_index=False).mean()
    # The peer gets its best setting, judged on the answers.
    table = table.sort_values(["rank", "rmse"], ascending=[True, False]).drop_duplicates(
        ["rank", "method"], keep="last"
    )
    peers = table[table.method == "cmfrec"].set_index("rank").seconds
    return table.assign(time_to_peer=table.seconds / table["rank"].map(peers))


def main(folder: Path) -> None:
    log = load(folder / "lastfm" if (folder / "lastfm").is_dir() else folder)
    kept = tuple(replace(graph, rows=graph.rows[["node", "other", "strength"]]) for graph in log.graphs)
    for title, one in {"kept": replace(log, graphs=kept), "hidden with them": log}.items():
        target = next(iter(one.domains))
        print(f"\nTags of hidden pairs {title}\n{measure(Task(one, target)).round(4).to_string(index=False)}")
        start = process_time()
        table = kernels(Task(one, target)).table
        print(f"{table.round(4).to_string(index=False)}\nkernels: {process_time() - start:.1f} s", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with workers(1):
        main(Path(sys.argv[1]))
