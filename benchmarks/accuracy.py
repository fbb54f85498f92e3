"""Every method beside implicit's ALS, tuned over a grid on the answers, on the same folds.

    python benchmarks/accuracy.py LOG --target DVDs [--source Books] [--domain …] [--min-likes 3] [--keep-times]

The peer gets the same users, hidden likes and filter on seen items and twins. `gain_ratio` is a method's gain over
bestsellers, divided by the tuned peer's.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from peer import GRID, als_lists
from scipy.sparse import csr_matrix

from crossrec_core import Study
from crossrec_core.analysis import metrics
from crossrec_core.analysis.comparison import interval
from crossrec_core.analysis.protocols import plan
from crossrec_core.data.log import Log
from crossrec_core.models.algebra import among
from crossrec_core.models.trial import Trial

TOP = 50


def trimmed(log: Log, least: int, times: bool) -> Log:
    """Only the likes, on items with enough of them; without times, unless they are to be kept."""
    domains = {}
    for name, domain in log.domains.items():
        events = domain.liked[domain.popularity[domain.liked["item"]] >= least].reset_index(drop=True)
        domains[name] = replace(domain, events=events if times else events.assign(time=np.nan))
    return replace(log, domains=domains)


def peer_recall(trial: Trial, setting: tuple[int, float, float]) -> np.ndarray:
    task = trial.task
    target, *others = (csr_matrix(task.log[name].likes) for name in (task.target, *task.sources))
    others += [csr_matrix(graph.matrix.sign()) for graph in task.log.graphs if graph.side == "user"]
    lists = als_lists(target, others, trial.people.users, 2 * TOP, setting)
    unseen_first = np.argsort(among(lists, trial.seen), axis=1, kind="stable")
    return metrics.recall(among(np.take_along_axis(lists, unseen_first, 1)[:, :TOP], trial.answers), trial.answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", nargs="+")
    parser.add_argument("--target")
    parser.add_argument("--source", action="append")
    parser.add_argument("--domain", action="append", default=[])
    parser.add_argument("--user-graph", action="append", default=[])
    parser.add_argument("--protocol", default="newcomers", choices=["newcomers", "existing"])
    parser.add_argument("--min-likes", type=int, default=1, help="keep items with at least this many likes")
    parser.add_argument("--keep-times", action="store_true", help="the peer cannot use them, so they go by default")
    given = parser.parse_args()

    log = Study.load(*given.log, domains=given.domain, user_graphs=given.user_graph).log
    study = Study(trimmed(log, given.min_likes, given.keep_times))
    table = study.evaluate(given.target, given.source, protocol=given.protocol, top=TOP)
    task = study.task(given.target, given.source)
    trials = [fold.trial(task) for fold in plan(task, given.protocol).folds]
    recalls = {setting: np.concatenate([peer_recall(trial, setting) for trial in trials]) for setting in GRID}
    setting = max(recalls, key=lambda one: recalls[one].mean())
    peer = dict(zip(("recall", "low", "high"), interval(recalls[setting]), strict=True))

    print(f"{table.users[0]:,} users; recall@{TOP} in percent; ALS at factors, regularization, alpha = {setting}")
    table = pd.concat([table[["method", *peer]], pd.DataFrame([{"method": "tuned ALS", **peer}])]).set_index("method")
    gains = table.recall - table.recall["popular"]
    print((100 * table).assign(gain_ratio=gains / gains["tuned ALS"]).sort_values("recall", ascending=False).round(2))


if __name__ == "__main__":
    main()
