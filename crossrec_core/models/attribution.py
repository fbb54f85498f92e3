"""Why the blend lists an item: the signal that gave it most."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from crossrec_core.models.algebra import batches
from crossrec_core.models.mixture import Evidence, Weights
from crossrec_core.models.popular import Popular
from crossrec_core.models.reasons import OVERALL, behind
from crossrec_core.models.recommender import Reason
from crossrec_core.models.signals import Signal, Signals
from crossrec_core.models.task import People

LIFT = 0.2  # a bestseller is listed as one, unless all signals together raise its chance by this part


def explain(
    signals: Signals,
    used: Sequence[Signal],
    evidence: Mapping[str, Evidence],
    weights: Weights,
    people: People,
    items: np.ndarray,
) -> np.ndarray:
    """A reason for each entry of people × listed positions.

    A signal is credited only with what it gives beyond bestsellers. Its two forms count together, by the direct one.
    """
    items, popular = np.maximum(items, 0), Popular(signals.task)
    sales = signals.bestsellers[items]
    lifted = np.zeros(items.shape)
    given: dict[Reason, np.ndarray] = {}
    speaker: dict[Reason, Signal] = {}
    for signal in (signal for signal in used if signal.name in weights):
        one, weight = evidence[signal.name], sum(weights[signal.name])
        direct = [
            np.take_along_axis((one.weights[rows] @ signal.basis).toarray(), items[rows], axis=1)
            for rows in batches(len(people), signal.basis.shape[1])
        ]
        lift = (np.concatenate(direct) - sales) * one.knows[:, None]
        given[signal.reason] = given.get(signal.reason, 0) + weight * np.maximum(lift, 0)
        lifted += weight * lift
        # Signals with one wording speak as one, for all the domains that they read.
        reads = {*signal.reads, *speaker.get(signal.reason, signal).reads}
        speaker[signal.reason] = replace(signal, reads=tuple(sorted(reads)))
    # The second stage can lift an item that few have liked; calling that a bestseller would be false.
    usual = np.where(popular.selling[items] & (lifted < LIFT * sales), np.inf, 0)
    given = {OVERALL: np.zeros(items.shape), popular.reason: usual, **given}
    most, result = np.argmax(list(given.values()), axis=0), np.empty(items.shape, object)
    for place, reason in enumerate(given):
        rows, ranks = np.nonzero(most == place)
        source = speaker.get(reason)
        if source and source.ties:
            result[rows, ranks] = behind(reason, people, source.reads, source.ties, rows, items[rows, ranks])
        else:
            result[rows, ranks] = reason
    return result
