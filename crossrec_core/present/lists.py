"""Lists in sentences: how personal they are, whose they are, and how a test went."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crossrec_core.data.log import Log
from crossrec_core.present import gains, theme
from crossrec_core.present.evaluation import spoken
from crossrec_core.present.glossary import counted
from crossrec_core.study.listing import Listing
from crossrec_core.study.rehearsal import Rehearsal

ALIKE = 0.8  # the overlap from which lists are hardly personal
HIT = "✔"
SAMPLE = 500  # people
TELLING = 10  # likes: enough to show a taste, and few enough to read
METHOD = (
    "The blend finds the target's users who resemble this person, by their likes elsewhere and by their links, and "
    "adds up what those users like. How far to trust each kind of resemblance is learned on hidden users. A reason "
    "names the evidence that gave most, and never another person. A test refits everything without the hidden likes."
)


def finding(listing: Listing, target: str) -> str:
    """How much the lists overlap with the bestsellers that the same people would be shown."""
    rows = len(listing.table)
    if not rows:
        return f"No item of {target} is left to offer."
    too = f"on the bestseller list of {target} too"
    if listing.people == 1:
        common = round(listing.overlap * rows)
        if common == rows:
            return f"Everything listed is {too}."
        return f"Of {counted(rows, 'item')} listed, {common or 'none'} {'are' if common > 1 else 'is'} {too}."
    sentence = f"Across {listing.people:,} people's lists, {listing.overlap:.0%} of the items are {too}"
    return f"{sentence}, so the lists are hardly personal." if listing.overlap >= ALIKE else f"{sentence}."


def about(log: Log, user: str, history: pd.DataFrame, target: str, sources: Sequence[str]) -> str:
    """Who this is, and what their list can go on."""
    if user not in log.users:
        return f"User {user} is not in the log, and so gets bestsellers."
    used = history[history.domain.isin([target, *sources])]
    liked = used.domain[used.liked].value_counts()
    if len(liked):
        new = "" if target in set(used.domain) else f" is new to {target}, and"
        return f"User {user}{new} has {counted(liked.sum(), 'like')} in {gains.listed(liked.index, 3)}."
    lack = f"has only dislikes in {gains.listed(used.domain.unique(), 3)}" if len(used) else "has no history to go on"
    if log.known(())[log.users.get_loc(user)]:
        return f"User {user} {lack}, and is known only through links to others."
    return f"User {user} {lack}, and so gets bestsellers."


def rehearsal_finding(test: Rehearsal, user: str, target: str) -> str:
    hidden = f"all that user {user} did" if test.as_newcomer else f"some of what user {user} liked"
    return (
        f"A test: we hid {hidden} in {target}. A list of {len(test.table):,}, made without it, found "
        f"{test.table.hit.sum() or 'none'} of their {counted(len(test.hidden), 'hidden like')}."
    )


def known_in_test(history: pd.DataFrame, test: Rehearsal, target: str) -> pd.DataFrame:
    """The part of a history that the test's fit saw."""
    return history[~((history.domain == target) & (test.as_newcomer | history["item"].isin(test.hidden["item"])))]


def method_name(method: str) -> str:
    return spoken(method).removeprefix("the ").capitalize()


def history_table(history: pd.DataFrame) -> pd.DataFrame:
    """The highest ratings or counts first, and among equals the latest."""
    values = [name for name in ("rating", "count") if name in history]
    rows = history.sort_values(["liked", *values], ascending=False, kind="stable")
    words = {name.capitalize(): rows[name].map("{:,.10g}".format, na_action="ignore").fillna("") for name in values}
    return pd.DataFrame({"Item": rows.title, "Domain": rows.domain, **words})


def reasons_table(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"Item": _marked(table), "Why": table.because})


def side_by_side(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """One person's lists, a column a method. In a test, each heading counts its hits."""
    columns = {
        method_name(method) + (f": {counted(table.hit.sum(), 'hit')}" if "hit" in table else ""): _marked(table)
        for method, table in tables.items()
    }
    return pd.DataFrame(columns).fillna("")


def untitled(table: pd.DataFrame) -> list[str]:
    bare = len(table) and (table.title == table["item"]).all()
    return ["These items have no titles, so ids are shown. A catalogue on the Data page adds them."] if bare else []


def sample(log: Log, users: np.ndarray, seed: int, active_within: float | None = None) -> list[str]:
    """The ids of a random sample of these users, or of those among them who were active lately."""
    users = users if active_within is None else users[log.active(active_within)[users]]
    return log.users[np.random.default_rng(seed).permutation(users)[:SAMPLE]].tolist()


def crowd(log: Log, target: str, seed: int, active_within: float | None = None) -> tuple[str, list[str]]:
    """Whom lists are for, `newcomers` or, where there are none, `users`; and a sample of them."""
    if newcomers := sample(log, np.flatnonzero(log.newcomers(target)), seed, active_within):
        return "newcomers", newcomers
    return "users", sample(log, np.arange(len(log.users)), seed, active_within)


def telling(log: Log, users: Sequence[str], domains: Sequence[str]) -> list[str]:
    """These users, those with a readable history in the domains first. How good their lists are plays no part."""
    likes = log.activity(domains)[log.users.get_indexer(pd.Index(users))]
    return [users[place] for place in np.argsort(np.abs(np.log((likes + 0.1) / TELLING)), kind="stable")]


def overlap_chart(listing: Listing) -> go.Figure:
    """One bar: the listed items that are bestsellers too, and the rest."""
    figure = theme.figure(
        84, barmode="stack", bargap=0.1, xaxis={"visible": False, "range": [0, 1]}, yaxis={"visible": False},
        legend={"traceorder": "normal"}, margin={"t": 34, "l": 0},
    )  # fmt: skip
    for name, share, colour in (
        ("On the bestseller list too", listing.overlap, theme.NEUTRAL),
        ("Not on it", 1 - listing.overlap, theme.ACCENT),
    ):
        figure.add_bar(
            x=[share], y=[0], orientation="h", name=name, marker_color=colour, text=[f"{share:.0%}"],
            textposition="inside", insidetextanchor="middle", textfont={"color": "white", "size": 14}, hoverinfo="skip",
        )  # fmt: skip
    return figure


def _marked(table: pd.DataFrame) -> pd.Series:
    titles = table["rank"].astype(str) + ". " + table.title
    return titles.mask(table.hit, titles + f" {HIT}") if "hit" in table else titles
