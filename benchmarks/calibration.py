"""How often domain selection is fooled by decoys, and how often it finds a planted gain.

    python benchmarks/calibration.py LOG --target Comedy --base Horror --donor Drama --donor Action --donor Adventure

A decoy is a donor domain's real histories, dealt to the wrong users. A planted gain is the first donor with only some
histories dealt wrongly; its size is the mean gain over the studies with that share.
"""

import argparse
from itertools import cycle, islice, product

import numpy as np
import pandas as pd

from crossrec_core import Study
from crossrec_core.data.log import Log

TRUE_SHARES = 0.2, 0.4, 0.6, 0.8, 1.0


def likes(log: Log, name: str) -> pd.DataFrame:
    liked = log[name].liked
    return pd.DataFrame({"user": liked["user"], "item": name + liked["item"].astype(str), "domain": name})


def dealt(
    rows: pd.DataFrame, true_share: float, overlap: float, n_users: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Some histories stay with their users and the rest are dealt out again; then some go to new accounts."""
    owners, to = rows["user"].unique(), np.arange(n_users)
    wrong = owners[rng.random(len(owners)) >= true_share]
    to[wrong] = rng.permutation(wrong)
    to[rng.random(n_users) >= overlap] += n_users
    return rows.assign(user=to[rows["user"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", nargs="+")
    parser.add_argument("--target", required=True)
    parser.add_argument("--base", required=True)
    parser.add_argument("--donor", action="append", required=True)
    parser.add_argument("--studies", type=int, default=100, help="with decoys; as many again have a planted gain")
    parser.add_argument("--embedding", choices=["word2vec", "svd"])
    given = parser.parse_args()
    log = Study.load(*given.log, domains=[given.target, given.base, *given.donor]).log

    def study(seed: int, with_base: bool, overlap: float, true_share: float) -> pd.DataFrame:
        rng, base = np.random.default_rng(seed), [given.base] * with_base
        parts = [likes(log, name) for name in (given.target, *base)]
        for place, name in enumerate(given.donor):
            parts.append(dealt(likes(log, name), 0 if place else true_share, overlap, len(log.users), rng))
        return Study.load(pd.concat(parts), seed=seed, embedding=given.embedding).select(given.target, base)

    rows = []
    for seed, (with_base, overlap) in enumerate(islice(cycle(product((False, True), (1.0, 0.5))), given.studies)):
        fooled = (study(seed, with_base, overlap, 0).verdict == "helps").any()
        rows.append({"base": with_base, "overlap": overlap, "fooled": fooled})
    decoys = pd.DataFrame(rows)
    print(decoys.groupby(["base", "overlap"]).fooled.agg(studies="size", fooled="sum"))
    print(f"{decoys.fooled.sum()} of {len(decoys)} studies called a decoy `helps`.\n", flush=True)

    rows = []
    for seed, share in enumerate(islice(cycle(TRUE_SHARES), given.studies), given.studies):
        row = study(seed, False, 1.0, share).set_index("candidate").loc[given.donor[0]]
        found = row.verdict == "helps"
        rows.append({"true_share": share, "gain": row.gain, "detectable": row.detectable, "found": found})
    print("In percent:", (100 * pd.DataFrame(rows).groupby("true_share").mean()).round(1), sep="\n")


if __name__ == "__main__":
    main()
