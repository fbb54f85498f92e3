"""What a log holds, in a sentence and in pictures."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crossrec_core.data.log import Log
from crossrec_core.present import matrix, theme
from crossrec_core.present.bars import bars
from crossrec_core.present.escape import chart_text


def finding(log: Log) -> str:
    domains = sum((~log.newcomers(name) for name in log.domains), np.zeros(len(log.users), int))
    users, shared = int((domains > 0).sum()), int((domains > 1).sum())
    events = sum(len(domain.events) for domain in log.domains.values())
    opening = f"{'This generated' if log.origin.generated else 'The'} log holds {events:,} events by {users:,} users"
    if len(log.domains) == 1:
        return f"{opening} in one domain."
    if not shared:
        return f"{opening} in {len(log.domains)} domains, but nobody is in two of them, so they cannot be related."
    return f"{opening} in {len(log.domains)} domains. {shared:,} of them ({100 * shared // users}%) are in two or more."


def facts(log: Log) -> list[str]:
    """The like rule in force, the period and the rows left out."""
    rules = {domain.rule for domain in log.domains.values()}
    if any(rule.kind == "rating" and rule.like_from is None for rule in rules):
        lines = [
            "The ratings are on no known scale. Open the files again, and say from which rating an event is a like."
        ]
    else:
        lines = [f"Counted as a like: {' or '.join(sorted(map(str, rules)))}."]
    if log.period:
        first, last = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=time) for time in log.period)
        lines.append(f"From {first.day} {first:%B %Y} to {last.day} {last:%B %Y}.")
    left_out = len(log.origin.left_out)
    return [*lines, f"Rows left out: {left_out:,}, listed below." if left_out else "No row was left out."]


def reasons(left_out: pd.DataFrame) -> str:
    """Why rows were left out, the most frequent reason first."""
    counts = left_out.reason.value_counts()
    return "; ".join(f"{count:,} × {reason}" for reason, count in counts.items() if count) + "."


def users_chart(sizes: pd.DataFrame, looks: Mapping[str, theme.Look], height: int) -> go.Figure:
    """Users per domain, in the order of `sizes`."""
    colours = [looks[name].colour for name in sizes.domain]
    return bars(sizes.domain, sizes.users, sizes.users.map("{:,}".format), colours).update_layout(height=height)


def shared_chart(shared: pd.DataFrame) -> go.Figure:
    others = shared.mask(np.eye(len(shared), dtype=bool))
    labels = shared.map("{:,}".format)
    hovers = pd.DataFrame(
        [[f"{chart_text(a)} and {chart_text(b)}<br>{labels.at[a, b]} shared users" for b in shared] for a in shared],
        index=shared.index,
        columns=shared.columns,
    )
    return matrix.heatmap(others, labels, hovers.where(others.notna()), top=max(others.max().max(), 1))
