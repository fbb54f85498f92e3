"""How large a log's domains are, and how many users they share."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.data.domain import Domain
from crossrec_core.data.log import Log


def sizes(log: Log) -> pd.DataFrame:
    """One row a domain. `likes` is blank where the rating scale is unknown."""
    rows = [
        (name, int(_present(domain).sum()), len(domain.items), len(domain.events), _likes(domain), str(domain.rule))
        for name, domain in log.domains.items()
    ]
    table = pd.DataFrame(rows, columns=["domain", "users", "items", "events", "likes", "like_rule"])
    return table.astype({"likes": "Int64"})


def shared_users(log: Log) -> pd.DataFrame:
    """Domains × domains: the users with an event in both. The diagonal holds each domain's own."""
    present = csr_array(np.array([_present(domain) for domain in log.domains.values()])).astype(np.int64)
    return pd.DataFrame((present @ present.T).toarray(), index=list(log.domains), columns=list(log.domains))


def graph_sizes(log: Log) -> pd.DataFrame:
    """One row a graph, with what reading it found."""
    rows = [
        (
            graph.name,
            graph.side,
            "links" if graph.tags is None else "tags",
            int(graph.linked.sum()),
            "; ".join(f"{what}: {count:,}" for what, count in graph.counts.items() if count),
        )
        for graph in log.graphs
    ]
    return pd.DataFrame(rows, columns=["graph", "side", "kind", "linked", "found"])


def _present(domain: Domain) -> np.ndarray:
    return np.diff(domain.seen.indptr) > 0


def _likes(domain: Domain) -> int | None:
    return None if domain.rule.kind == "rating" and domain.rule.like_from is None else len(domain.liked)
