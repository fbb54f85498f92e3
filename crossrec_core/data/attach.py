"""Joins links and tags to a log by id. Users and items that only they know join the log."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.data.catalogue import NOT_CHOSEN, Catalogue, item_table
from crossrec_core.data.cells import find
from crossrec_core.data.graph import Graph, Side
from crossrec_core.data.links import Links
from crossrec_core.data.log import Log
from crossrec_core.work.errors import InputError, some

UNMATCHED = "ids not in the log"
SEVERAL = "ids found in several domains"


def _item_nodes(log: Log) -> pd.DataFrame:
    """The `domain` ("" for a loose item) and the id, `item`, of each node of an item graph."""
    groups = {name: domain.items.index for name, domain in log.domains.items()} | {"": log.loose_items}
    frames = [pd.DataFrame({"domain": name, "item": ids}, dtype=str) for name, ids in groups.items()]
    return pd.concat(frames, ignore_index=True)


def _keys(rows: pd.DataFrame, domain: str = "domain", item: str = "item") -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(rows[[domain, item]], names=["domain", "item"])


def _item_ends(links: Links) -> list[tuple[str, str]]:
    ends = [("domain", "item")] if "item" in links.rows else []
    return [*ends, ("other_domain", "other")] if links.sides == ("item",) and "other" in links.rows else ends


def _locate(given: pd.DataFrame, log: Log, catalogue: Catalogue | None) -> pd.DataFrame:
    """For each distinct `domain` and `item` of a file, its nodes: `home` ("" for a loose item) and `id`."""
    told = given.assign(domain=given.domain.where(given.domain.isin(list(log.domains)), ""))
    elsewhere = told.domain != given.domain
    placed = catalogue.place(told) if catalogue else told
    home = placed.domain.where(placed.domain.isin(list(log.domains)) & (placed["item"] != ""), "")
    sole = len(log.domains) == 1 and not (catalogue and catalogue.domain_column)
    if sole and not (log.origin.left_out.reason == NOT_CHOSEN).any():
        home = home.mask(placed["item"] != "", next(iter(log.domains)))
    found = given.assign(home=home.mask(elsewhere, ""), id=placed["item"].mask(placed["item"] == "", given["item"]))
    by_id = (told.domain == "") & ~elsewhere & ~(bool(catalogue and catalogue.type_column) & (home != ""))
    nodes = _item_nodes(log).set_axis(["known", "id"], axis=1)
    matched = found[by_id].merge(nodes, on="id", how="left")
    return pd.concat([found[~by_id], matched.assign(home=matched.known.fillna(matched.home)).drop(columns="known")])


def _with_domains(links: Links, log: Log, catalogue: Catalogue | None) -> tuple[Links, int]:
    """The rows with each item in its domain, once for each that has its id; and how many ids had several."""
    rows, several = links.rows, set()
    for domain, item in _item_ends(links):
        nodes = _locate(_keys(rows, domain, item).unique().to_frame(index=False), log, catalogue)
        several |= set(nodes["item"][nodes.duplicated(["domain", "item"])])
        rows = rows.merge(nodes.rename(columns={"domain": domain, "item": item}), on=[domain, item])
        rows = rows.assign(**{domain: rows.home, item: rows.id}).drop(columns=["home", "id"])
    return replace(links, rows=rows), len(several)


def _ids(links: Links, side: Side) -> pd.Index:
    """The distinct nodes that the rows name on one side."""
    if side == "item":
        first, *others = (_keys(links.rows, *end) for end in _item_ends(links))
        return first.append(others).unique()
    return pd.Index(pd.concat([links.rows[end] for end in ("user", "other") if end in links.rows]).unique())


def _nodes(log: Log) -> dict[Side, pd.Index]:
    return {"user": log.users, "item": _keys(_item_nodes(log))}


def _active(log: Log) -> dict[Side, pd.Index]:
    """The nodes that have events."""
    nodes = _nodes(log)
    active = {side: np.zeros(len(ids), bool) for side, ids in nodes.items()}
    for name, domain in log.domains.items():
        active["user"][domain.events.user] = active["item"][log.span(name)][domain.events["item"]] = True
    return {side: ids[active[side]] for side, ids in nodes.items()}


def _sorted(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.astype({name: float if name in ("strength", "time") else np.int32 for name in rows})
    return rows.sort_values(list(rows.columns), ignore_index=True)


def _grown(log: Log, new: dict[Side, list[pd.Index]], catalogue: Catalogue | None) -> Log:
    """The log with more nodes, and all positions moved to match."""
    before = _nodes(log)
    users = log.users.append(new["user"]).unique().sort_values()
    items = before["item"].append(new["item"]).unique()[len(before["item"]) :].to_frame(index=False)
    user, domains = users.get_indexer(log.users).astype(np.int32), {}
    described = item_table(items, catalogue)
    for name, domain in log.domains.items():
        table = pd.concat([domain.items, described[(items.domain == name).to_numpy()]]).sort_index()
        item = table.index.get_indexer(domain.items.index).astype(np.int32)
        events = domain.events.assign(user=user[domain.events.user], item=item[domain.events["item"]])
        domains[name] = replace(domain, items=table, events=events, n_users=len(users))
    loose = log.loose_items.append(pd.Index(items["item"][items.domain == ""].array)).sort_values()
    grown = replace(log, users=users, domains=domains, loose_items=loose)
    after, graphs = _nodes(grown), []
    moved = {side: np.r_[after[side].get_indexer(before[side]), -1] for side in before}  # -1 stays -1
    for graph in log.graphs:
        sides: dict[str, Side] = {"node": graph.side, "user": "user", "item": "item"}
        sides |= {"other": graph.side} if graph.tags is None else {}
        columns = {name: moved[side][graph.rows[name]] for name, side in sides.items() if name in graph.rows}
        graphs.append(replace(graph, n_nodes=len(after[graph.side]), rows=_sorted(graph.rows.assign(**columns))))
    return replace(grown, graphs=tuple(graphs))


def _symmetric(
    node: np.ndarray, other: np.ndarray, strength: pd.Series, size: int
) -> tuple[pd.DataFrame, dict[str, int]]:
    """Each link once in each direction, at the greatest strength given for it."""
    given = pd.DataFrame({"node": node, "other": other, "strength": strength})[node != other]
    once = given.sort_values("strength").drop_duplicates(["node", "other"], keep="last")
    directed = csr_array((once.strength, (once.node, once.other)), (size, size))
    both = directed.maximum(directed.T).tocoo()
    rows = pd.DataFrame({"node": both.row, "other": both.col, "strength": both.data})
    counts = {"links": len(rows) // 2, "self-links": len(node) - len(given), "repeated links": len(given) - len(once)}
    return rows, counts | {"one-way links": len(rows) - len(once)}


def _graph(links: Links, side: Side, nodes: dict[Side, pd.Index], active: pd.Index, several: int) -> Graph:
    given, tags = links.rows, None

    def positions(of: Side, end: str) -> np.ndarray:
        domain = "other_domain" if end == "other" else "domain"
        return find(given[end], nodes[of]) if of == "user" else nodes[of].get_indexer(_keys(given, domain, end))

    if "tag" in given:
        other, tags = pd.factorize(given.tag, sort=True)
        rows = pd.DataFrame({"node": positions(side, side), "other": other, "strength": given.strength})
        if "user" in given and "item" in given:
            rows = rows.assign(user=positions("user", "user"), item=positions("item", "item"), time=given.time)
        counts = {"tags": len(tags), "tag rows": len(rows)}
    else:
        rows, counts = _symmetric(positions(side, side), positions(side, "other"), given.strength, len(nodes[side]))
    if rows.empty:
        raise InputError(f"{links.file} holds only links from a {side} to itself.")
    counts["isolated nodes"] = int((~np.isin(nodes[side].get_indexer(active), rows.node)).sum())
    counts[UNMATCHED] = int((active.get_indexer(_ids(links, side)) < 0).sum())
    counts |= {SEVERAL: several} if side == "item" else {}
    return Graph(links.name, side, len(nodes[side]), _sorted(rows), tags, counts)


def _check_names(log: Log, files: Sequence[Links]) -> None:
    taken = {(graph.side, graph.name) for graph in log.graphs}
    for links in files:
        if links.name.casefold() == "identity":
            raise InputError(f'{links.file}: the name "identity" stands for no graph at all. Rename the file.')
        for side in links.sides:
            if (side, links.name) in taken:
                raise InputError(f'{links.file}: there is already a {side} graph "{links.name}". Rename the file.')
            taken.add((side, links.name))


def attach(log: Log, files: Sequence[Links], catalogue: Catalogue | None) -> Log:
    _check_names(log, files)
    active, located = _active(log), [_with_domains(links, log, catalogue) for links in files]
    new: dict[Side, list[pd.Index]] = {"user": [], "item": []}
    for links, _ in located:
        for side in links.sides:
            ids = _ids(links, side)
            if (active[side].get_indexer(ids) < 0).all():
                theirs, ours = (some(index.get_level_values(-1)[:3]) for index in (ids, active[side]))
                raise InputError(
                    f"{links.file} shares no {side} with the log. It has {theirs}, and the log has {ours}."
                )
            new[side].append(ids)
    log = _grown(log, new, catalogue)
    nodes = _nodes(log)
    graphs = [_graph(links, side, nodes, active[side], several) for links, several in located for side in links.sides]
    return replace(log, graphs=tuple(sorted([*log.graphs, *graphs], key=lambda graph: (graph.side, graph.name))))
