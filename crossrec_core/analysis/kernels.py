"""What each graph is worth: its learned weight, and what the model loses without it."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from crossrec_core.analysis.comparison import MIN_USERS
from crossrec_core.analysis.evaluation import length_note
from crossrec_core.analysis.kernel_trials import TOP, Variant, check_protocol, contest
from crossrec_core.data.graph import Graph, Side
from crossrec_core.models.algebra import inverse
from crossrec_core.models.kernel_fit import METHODS, PLAIN, RANK, features, fit, graphs_on
from crossrec_core.models.spectrum import spectrum
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.progress import report
from crossrec_core.work.store import storable

COLUMNS = [
    "side", "graph", "weight", "gain", "low", "high", "verdict", "base", "detectable", "users", "measure", "protocol",
]  # fmt: skip
SIDES: tuple[Side, Side] = ("user", "item")
COLD = {"user": "newcomers", "item": "new-items"}
END_SHARE = 0.1  # of a graph's users, who make up one end


@storable
@dataclass(frozen=True, eq=False)
class Kernels:
    table: pd.DataFrame  # COLUMNS; under `new-items`, `users` counts items
    eigenvectors: pd.DataFrame  # side, graph, index, eigenvalue, weight
    notes: tuple[str, ...]


def kernels(task: Task, rank: int | None = None, protocol: str | None = None) -> Kernels:
    """By default a user graph is tested on users with no events, and an item graph on items with none."""
    check_protocol(protocol)
    return task.store.get(_key("kernels", task, rank, protocol), lambda: _kernels(task, rank, protocol))


def five_methods(task: Task, rank: int | None = None, protocol: str | None = None) -> pd.DataFrame:
    """Each method's held-out figure, and its gain over plain factorization. By default on `existing`, as the slides."""
    check_protocol(protocol)
    chosen = protocol or "existing"

    def compute() -> pd.DataFrame:
        result, rows = contest(task, rank, chosen, [Variant(method) for method in METHODS]), []
        if not len(result.pairs):
            raise InputError(f'"{task.target}" has too few events to test the methods on ({chosen}).')
        for place, method in enumerate(METHODS):
            row = {"method": method, **dict(zip(("value", "low", "high"), result.level(place), strict=True))}
            if method != PLAIN:
                gain = result.gain(place, METHODS.index(PLAIN), len(METHODS) - 1)
                row |= {"gain": gain.gain, "gain_low": gain.low, "gain_high": gain.high, "verdict": gain.verdict}
            rows.append(row)
        table = pd.DataFrame(rows).fillna({"verdict": ""})
        return table.assign(users=len(result.pairs), measure=result.measure, protocol=chosen)

    return task.store.get(_key("five methods", task, rank, chosen), compute)


def ends(task: Task, side: Side, graph: str, index: int, count: int = 10) -> pd.DataFrame:
    """What lies at each `end` of an eigenvector: `kind` (item or tag), `name` and `value`. It never names a user."""
    graphs = {one.name: one for one in graphs_on(task, side)}
    if graph not in graphs:
        raise InputError(f'There is no {side} graph "{graph}". The log has {some(graphs) or "none"}.')
    chosen, vectors = graphs[graph], features(task, graphs[graph])
    if not 0 <= index < vectors.shape[1]:
        raise InputError(f'"{graph}" has {vectors.shape[1]} eigenvectors, numbered from 0; there is no number {index}.')
    parts = []
    for end, sign in (("high", 1), ("low", -1)):
        raw = sign * spectrum(task, chosen).vectors[:, index]
        kinds = {"item": _items_at(task, chosen, raw if side == "item" else sign * vectors[:, index])}
        if chosen.tags is not None:
            kinds["tag"] = pd.Series(raw @ chosen.matrix * inverse(chosen.matrix.sum(0), 0.5), chosen.tags)
        for kind, values in kinds.items():
            top = values[values > 0].nlargest(count)
            parts.append(pd.DataFrame({"end": end, "kind": kind, "name": top.index, "value": sign * top.to_numpy()}))
    return pd.concat(parts, ignore_index=True)


def _items_at(task: Task, graph: Graph, heights: np.ndarray) -> pd.Series:
    """By title: the height of the target's items, or how unusually often the highest users like them."""
    target = task.log[task.target]
    if graph.side == "item":
        return pd.Series(heights[task.log.span(task.target)], target.items.title)
    users = np.flatnonzero(graph.linked & (np.diff(target.seen.indptr) > 0))
    highest = users[np.argsort(-heights[users], kind="stable")[: max(1, int(END_SHARE * len(users)))]]
    likes = target.seen if target.rule.kind == "rating" and target.rule.like_from is None else target.likes
    found, everywhere = likes[highest].sum(0), likes[users].sum(0)
    expected = everywhere * found.sum() / max(everywhere.sum(), 1)
    return pd.Series((found - expected) / np.sqrt(expected + 1), target.items.title)


def _key(kind: str, task: Task, rank: int | None, protocol: str | None) -> tuple[object, ...]:
    return kind, task.log.digest, task.target, task.settings.seed, RANK if rank is None else rank, protocol


def _kernels(task: Task, rank: int | None, protocol: str | None) -> Kernels:
    report("Learning the kernel weights")
    model, graphs = fit(task, rank), task.log.graphs
    gains, notes = {}, [] if graphs else ["The log has no graph, so all weight lies on the identity."]
    for chosen in dict.fromkeys(protocol or COLD[graph.side] for graph in graphs):
        tested = [graph for graph in graphs if (protocol or COLD[graph.side]) == chosen]
        result = contest(task, rank, chosen, [Variant(), *(Variant(without=graph.digest) for graph in tested)])
        units = f"{len(result.pairs):,} {'items' if chosen == 'new-items' else 'users'}"
        if result.measure != "rmse" and chosen != "new-items":
            notes += length_note(task, TOP)
        if len(result.pairs) < MIN_USERS:
            notes.append(f"Only {units} can be tested; a verdict needs {MIN_USERS}.")
        elif result.sampled:
            notes.append(f"Some gains are measured on a seeded sample of {units}.")
        for place, graph in enumerate(tested, 1):
            gains[graph] = asdict(result.gain(0, place, len(graphs))) | {"measure": result.measure, "protocol": chosen}
    rows, eigenvectors = [], []
    for side, weights in zip(SIDES, (model.users.weights, model.items.weights), strict=True):
        rows.append({"side": side, "graph": "identity", "weight": 1.0 - sum(part.sum() for part in weights.values())})
        for graph in graphs_on(task, side):
            rows.append({"side": side, "graph": graph.name, "weight": weights[graph.name].sum(), **gains[graph]})
            pairs = zip(spectrum(task, graph).values, weights[graph.name], strict=True)
            eigenvectors += [(side, graph.name, index, *pair) for index, pair in enumerate(pairs)]
    texts = ["verdict", "measure", "protocol"]
    table = pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(texts, "str")).fillna(dict.fromkeys(texts, ""))
    return Kernels(
        table, pd.DataFrame(eigenvectors, columns=["side", "graph", "index", "eigenvalue", "weight"]), tuple(notes)
    )
