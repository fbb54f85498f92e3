"""Lists as tables, with real ids, titles and reasons in words."""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd

from crossrec_core.analysis import metrics
from crossrec_core.analysis.outcome import twin_note
from crossrec_core.data.log import Log
from crossrec_core.models.algebra import among, batches
from crossrec_core.models.lists import Filter, Rules
from crossrec_core.models.methods import recommender
from crossrec_core.models.popular import AGAIN, Popular
from crossrec_core.models.recommender import Reason
from crossrec_core.models.task import NOBODY, People, Task
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.parallel import side_by_side

MOST_ROWS = 100_000_000


@dataclass(frozen=True, eq=False)
class Listing:
    table: pd.DataFrame  # user, rank, item, score, title, because
    people: int
    overlap: float  # the share of listed items that the same person's bestseller list holds too
    notes: tuple[str, ...]


def for_users(task: Task, method: str, rules: Rules, top: int, ids: pd.Index | None, everyone: bool = False) -> Listing:
    """Lists for these ids; with none, for every newcomer or for everyone."""
    log, notes = task.log, []
    if ids is None:
        ids = log.users if everyone else log.users[log.newcomers(task.target)]
        if ids.empty:
            raise InputError(f'Everyone has used "{task.target}" already. Name users (--user), or ask for --everyone.')
    if ids.empty:
        raise InputError("The list of users is empty.")
    users = log.users.get_indexer(ids)
    if len(unknown := ids[users == NOBODY]):
        notes.append(f"Not in the log, so given bestsellers: {some(unknown, 3)}.")
    if rules.active_within is not None:
        active = log.active(rules.active_within)[users] & (users != NOBODY)
        lately = f"seen in the last {rules.active_within:g} days (--active-within)"
        if not active.any():
            raise InputError(f"None of these {len(users):,} users was {lately}.")
        notes = [f"Left out as not {lately}: {some(ids[~active], 3)}."] if not active.all() else []
        ids, users = ids[active], users[active]
    listing = for_people(task, method, rules, top, People.of(task, users), ids)
    return replace(listing, notes=(*notes, *listing.notes))


def for_people(task: Task, method: str, rules: Rules, top: int, people: People, ids: pd.Index) -> Listing:
    length = min(top, len(task.log[task.target].items))
    if len(people) * length > MOST_ROWS:
        raise InputError(f"{len(people):,} lists of {length:,} pass the limit of {MOST_ROWS:,} rows. Ask for fewer.")
    filter_ = Filter(task, rules)
    model = recommender(task, method)
    model.knows(people)  # fits now, on all cores, what the batches then share
    parts = batches(len(people), len(task.log[task.target].items))
    serve = partial(_serve, task, method, filter_, top, people, ids)
    tables, common, unserved = zip(*side_by_side(serve, parts, "Making the lists", here=True), strict=True)
    table, notes = pd.concat(tables, ignore_index=True), [*twin_note(task), *getattr(model, "notes", ())]
    if sum(unserved) and len(people) > 1:
        notes.append(
            f"{sum(unserved):,} of {len(people):,} get bestsellers, as {method} has nothing to go on for them."
        )
    if short := len(people) - int((table["rank"] == top).sum()):
        notes.append(f"{short:,} of {len(people):,} lists are shorter than {top:,}: no more items can be offered.")
    return Listing(table, len(people), sum(common) / max(len(table), 1), tuple(notes))


def history(log: Log, user: str) -> pd.DataFrame:
    """One row per item that the user has an event on, the latest first."""
    position, parts = log.users.get_indexer([user])[0], []
    for name, domain in log.domains.items():
        rows = slice(*domain.seen.indptr[position : position + 2]) if position != NOBODY else slice(0)
        pairs, items = domain.pairs.iloc[rows], domain.items.iloc[domain.pairs["item"].iloc[rows]]
        liked = np.isin(pairs["item"], domain.likes[[position]].indices)
        part = {"domain": name, "item": items.index, "title": items.title.to_numpy(), "liked": liked}
        part |= {} if domain.rule.kind == "event" else {domain.rule.kind: pairs.value.to_numpy()}
        parts.append(pd.DataFrame(part | {"time": pd.to_datetime(pairs.time.to_numpy(), unit="s")}))
    table = pd.concat(parts, ignore_index=True).sort_values("time", ascending=False, kind="stable", ignore_index=True)
    return table.drop(columns="time") if log.period is None else table


def _serve(
    task: Task, method: str, filter_: Filter, top: int, everyone: People, ids: pd.Index, part: np.ndarray
) -> tuple[pd.DataFrame, float, int]:
    """A batch's table, how many of its rows the bestseller lists hold too, and how many people got only those."""
    people, model, items = (
        everyone[part],
        recommender(task, method),
        task.log[task.target].items,
    )
    seen = filter_.seen(people)
    lists, plain = filter_.lists(model, people, top, seen), filter_.lists(Popular(task), people, top, seen)
    because = np.empty(lists.items.shape, object)
    words = cache(partial(_words, {name: task.log[name].titles for name in task.domains}))
    if len(served := np.flatnonzero(lists.served)):
        because[served] = [[*map(words, row)] for row in model.reasons(people[served], lists.items[served])]
    because[among(lists.items, people.likes[task.target])] = AGAIN.wording
    likes = sum(np.diff(rows.indptr) for rows in people.likes.values())
    for lacking, why in (
        (~lists.served, "too little is known for a personal list"),
        (~lists.served & (likes == 0), "this person has no likes in the chosen domains"),
        ((people.users == NOBODY) & (likes == 0), "this user is unknown"),
    ):
        because[lacking] = f"A bestseller in {task.target}: {why}"
    rows, ranks = np.nonzero(lists.items >= 0)
    listed = lists.items[rows, ranks]
    table = pd.DataFrame({
        "user": ids[part][rows], "rank": ranks + 1, "item": items.index[listed], "score": lists.scores[rows, ranks],
        "title": items.title.array[listed], "because": pd.array(because[rows, ranks], dtype="str"),
    })  # fmt: skip
    return table, len(table) and metrics.overlap(lists.items, plain.items) * len(table), int((~lists.served).sum())


def _words(titles: dict[str, list[str]], reason: Reason) -> str:
    named = " and ".join(f"“{titles[domain][item]}”" for domain, item in reason.items)
    return reason.wording.format(name=reason.name, items=named)
