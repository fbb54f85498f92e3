"""The peer: implicit's ALS on all the domains in use, joined in one matrix.

As a script it does a whole job as an analyst would today, for `speed.py` to time:
`python benchmarks/peer.py select|recommend LOG TARGET OUTPUT [BASE]`.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix, hstack
from threadpoolctl import threadpool_limits

STRENGTHS = (0.01, 1), (10, 3), (30, 10), (100, 30)
GRID = [(factors, *strength) for factors, strength in product((16, 64), STRENGTHS)]  # factors, regularization, alpha
GIVEN = 16, 30, 10


def als_lists(
    target: csr_matrix, others: list[csr_matrix], users: np.ndarray, top: int, setting: tuple[int, float, float]
) -> np.ndarray:
    """These users' best target items that they have not liked."""
    joined = csr_matrix(hstack([target, *others], format="csr"), dtype=np.float32)
    factors, regularization, alpha = setting
    with threadpool_limits(1, "blas"):  # as implicit asks; its own threads take all cores
        model = AlternatingLeastSquares(factors, regularization, alpha, iterations=15, random_state=0)
        model.fit(joined, show_progress=False)
        items = np.flatnonzero(np.asarray(target.sum(0)).ravel())
        return model.recommend(users, joined[users], min(top, len(items)), items=items)[0]


def read(path: str) -> tuple[pd.Index, dict[str, tuple[pd.Index, csr_matrix]]]:
    log = pd.read_csv(path, dtype={"user": str, "item": str})
    log = (log[log.rating >= 4] if "rating" in log else log).drop_duplicates(["user", "item", "domain"])
    log["row"], users = pd.factorize(log.user)
    domains = {}
    for name, part in log.groupby("domain"):
        columns, items = pd.factorize(part["item"])
        domains[str(name)] = items, csr_matrix((np.ones(len(part)), (part.row, columns)), (len(users), len(items)))
    return users, domains


def hidden_recall(target: csr_matrix, others: list[csr_matrix], users: np.ndarray, setting: tuple) -> np.ndarray:
    train = csr_matrix(target.multiply(~np.isin(np.arange(target.shape[0]), users)[:, None]))
    train.eliminate_zeros()
    lists, answers = als_lists(train, others, users, 50, setting), target[users]
    found = answers[np.repeat(np.arange(len(users)), lists.shape[1]), lists.ravel()].reshape(lists.shape)
    return np.asarray(found.sum(1) / answers.sum(1)).ravel()


def main(job: str, path: str, name: str, output: str, *base: str) -> None:
    users, domains = read(path)
    items, target = domains.pop(name)
    others = {name: likes for name, (_, likes) in domains.items()}
    inside, elsewhere = target.getnnz(1) > 0, hstack(list(others.values())).getnnz(1) > 0
    folds = np.array_split(np.random.default_rng(0).permutation(np.flatnonzero(inside & elsewhere)), 5)
    if job == "select":
        tries = {candidate: {*base, candidate} for candidate in others if candidate not in base}
        tries |= {"base": set(base)} if base else {}
        recalls = {
            label: np.concatenate(
                [hidden_recall(target, [others[n] for n in sorted(names)], fold, GIVEN) for fold in folds]
            )
            for label, names in tries.items()
        }
        pd.DataFrame(recalls).mean().rename_axis("candidate").rename("recall").to_csv(output)
    else:
        sources, newcomers = list(others.values()), np.flatnonzero(~inside)
        best = max(GRID, key=lambda setting: hidden_recall(target, sources, folds[0], setting).mean())
        lists = als_lists(target, sources, newcomers, 10, best)
        pd.DataFrame({"user": users[np.repeat(newcomers, lists.shape[1])], "item": items[lists.ravel()]}).to_csv(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
