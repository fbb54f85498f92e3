"""Whatever the log, every method of Study gives a sound result or an InputError, and never a warning."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest

from crossrec_core import InputError
from crossrec_core.models.methods import METHODS
from tests.study import planted
from tests.study.planted import START, user

SMALL = planted.events(48).query("domain != 'Garden'")
IN_FILMS, IN_BOOKS = SMALL.domain == "Films", SMALL.domain == "Books"


def full(users, items):
    rows = list(product(map(user, range(users)), (f"films{n:03}" for n in range(items))))
    table = pd.DataFrame(rows, columns=["user", "item"])
    return table.assign(domain="Films", rating=5, timestamp=START + 1e5 * np.arange(len(rows)))


LOGS = {
    "two users": SMALL[SMALL["user"] <= user(1)],
    "one event": full(1, 1),
    "one domain": SMALL[IN_FILMS],
    "one item": pd.concat([full(40, 1), SMALL[IN_BOOKS]]),
    "one like a user": SMALL.drop_duplicates(["user", "domain"]),
    "no likes": SMALL.assign(rating=np.arange(len(SMALL)) % 3 + 1),
    "no likes in the source": SMALL.assign(rating=SMALL.rating.mask(IN_BOOKS, 2)),
    "no likes in the target": SMALL.assign(rating=SMALL.rating.mask(IN_FILMS, 2)),
    "everyone likes everything": pd.concat([full(40, 6), SMALL[IN_BOOKS]]),
    "the same everywhere": pd.concat([full(40, 6), full(44, 6).assign(domain="Books")]),
    "no shared users": SMALL.assign(user=SMALL["user"].mask(IN_BOOKS, "x" + SMALL["user"])),
    "some times missing": SMALL.assign(timestamp=SMALL.timestamp.mask(np.arange(len(SMALL)) % 3 == 0)),
    "no times in the source": SMALL.assign(timestamp=SMALL.timestamp.mask(IN_BOOKS)),
    "no times in the target": SMALL.assign(timestamp=SMALL.timestamp.mask(IN_FILMS)),
    "one moment": SMALL.assign(timestamp=START),
    "unknown scale": SMALL.assign(rating=SMALL.rating * 17.5),
}


def calls(study):
    """Each call, with the columns of its table that must be finite."""
    for method in METHODS:
        options = {"method": method, "everyone": True, "repeats": method == "buy-again"}
        yield f"recommend {method}", lambda options=options: study.recommend("Films", **options), ["score"]
    for protocol in ("newcomers", "existing", "later"):
        options = {"protocol": protocol, "top": 5}
        figures = ["recall", "low", "high", "ndcg", "coverage", "novelty"]
        yield f"evaluate {protocol}", lambda options=options: study.evaluate("Films", **options), figures
        yield f"selection {protocol}", lambda options=options: study.selection("Films", **options).table, []
    pairs = pd.DataFrame({"user": [user(0), "stranger"], "item": ["films000", "new"]})
    yield "inspect", study.inspect, ["users"]
    yield "correlate", study.correlate, []
    yield "pair", lambda: study.pair("Films", "Books"), []
    yield "atlas", lambda: study.atlas("Films"), []
    yield "visitor", lambda: study.recommend("Films", picks={"Films": study.log["Films"].items.index[:1]}), ["score"]
    yield "active", lambda: study.recommend("Films", everyone=True, active_within=50), ["score"]
    yield "history", lambda: study.history(user(0)), []
    yield "rehearsal", lambda: study.rehearsal(user(0), "Films").table, ["score"]
    yield "shares", lambda: study.shares("Films"), ["share"]
    yield "back_test", lambda: study.back_test("Films").table, ["recall"]
    yield "linking", lambda: study.linking("Books", "Films", top=5), ["gain"]
    yield "gains", study.gains, []
    yield "kernels", lambda: study.kernels("Films"), ["weight"]
    yield "kernel_methods", lambda: study.kernel_methods("Films"), []
    yield "predict", lambda: study.predict(pairs, "Films"), ["prediction"]
    yield "audience", lambda: study.audience("Films"), ["chance"]
    yield "save", lambda: study.save(io.BytesIO()), []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", LOGS)
def test_every_method_gives_a_sound_result_or_says_why_not(name):
    faults = []
    for label, call, finite in calls(planted.study_of(LOGS[name])):
        try:
            result = call()
        except InputError:
            continue
        except Exception as error:
            faults.append(f"{label}: {error!r}")
        else:
            if finite and not np.isfinite(result[finite].to_numpy(float)).all():
                faults.append(f"{label}: figures are not finite")
    assert not faults, "\n".join(faults)
