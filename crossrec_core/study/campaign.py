"""The campaign file: each person with their chance, their group and their offers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crossrec_core.analysis.audience import Forecast
from crossrec_core.models.lists import Rules
from crossrec_core.models.task import People, Task
from crossrec_core.study import listing
from crossrec_core.work.errors import InputError


@dataclass(frozen=True, eq=False)
class Campaign:
    table: pd.DataFrame  # user, chance, group, then offer_1, title_1, because_1, offer_2, …
    forecast: Forecast
    offers: listing.Listing


def campaign(
    task: Task, forecast: Forecast, size: int | None, control: float, method: str, rules: Rules, top: int
) -> Campaign:
    """The control group has offers too: those it would have been sent, to compare with what it then buys."""
    if not 0 <= control < 1:
        raise InputError(f"The control group is a fraction from 0 to below 1 (--control 0.1), not {control:g}.")
    users = forecast.users[:size]
    ids = task.log.users[users]
    held_back = np.random.default_rng(task.settings.seed).permutation(len(users)) < round(control * len(users))
    table = pd.DataFrame(
        {"user": ids, "chance": forecast.chance[:size], "group": np.where(held_back, "control", "contact")}
    )
    offers = listing.for_people(task, method, rules, top, People.of(task, users), ids)
    for rank, rows in offers.table.rename(columns={"item": "offer"}).groupby("rank"):
        table = table.join(rows.set_index("user")[["offer", "title", "because"]].add_suffix(f"_{rank}"), on="user")
    return Campaign(table, forecast, offers)
