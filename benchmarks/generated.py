"""Large generated logs with skewed popularity and activity, for timing only."""

import numpy as np
import pandas as pd

DOMAINS = "Alpha", "Beta", "Gamma", "Delta", "Epsilon"
TASTES = 50


def generated_log(events: int, seed: int = 0) -> pd.DataFrame:
    """Twenty events a user and a hundred an item. Half of the choices follow one of fifty tastes."""
    rng = np.random.default_rng(seed)
    users, items = events // 20, events // 100 // len(DOMAINS)
    keenness = rng.lognormal(0, 1, users)
    user = rng.choice(users, events, p=keenness / keenness.sum())
    domain = rng.integers(len(DOMAINS), size=(users, 4))[user, rng.integers(4, size=events)]
    fame = 1 / (np.arange(items) + 10)
    item = rng.choice(items, events, p=fame / fame.sum())
    item = np.where(rng.random(events) < 0.5, item, (item + (user % TASTES) * (items // TASTES)) % items)
    return pd.DataFrame(
        {
            "user": user,
            "item": domain * items + item,
            "domain": pd.Categorical.from_codes(domain, DOMAINS),
            "timestamp": 1_600_000_000 + rng.integers(3 * 365 * 86_400, size=events),
        }
    )
