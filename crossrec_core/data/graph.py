"""Links between users or between items, given as pairs or derived from tags."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.data.domain import digest_of

Side = Literal["user", "item"]


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes are the log's users, or its items over all domains (see `Log.span`).

    `rows` is sorted, and has `node`, `other` and `strength`. For links, `other` is a node: each link stands once in
    each direction, and none joins a node to itself. For tags, `other` is a position in `tags`. Tag rows that name both
    a user and an item also have those as `user` and `item`, and `time` (seconds or NaN), so that a split can hide them.
    """

    name: str
    side: Side
    n_nodes: int
    rows: pd.DataFrame
    tags: pd.Index | None = None
    counts: Mapping[str, int] = field(default_factory=dict)  # what reading found: self-links, unmatched ids and so on

    @cached_property
    def matrix(self) -> csr_array:
        """Nodes × nodes and symmetric for links; nodes × tags, with repeats summed, for tags."""
        shape = self.n_nodes, self.n_nodes if self.tags is None else len(self.tags)
        return csr_array((self.rows.strength.to_numpy(np.float32), (self.rows.node, self.rows.other)), shape)

    @cached_property
    def linked(self) -> np.ndarray:
        """Which nodes have a link or a tag."""
        return np.diff(self.matrix.indptr) > 0

    @cached_property
    def digest(self) -> str:
        columns = (self.rows[name].to_numpy() for name in self.rows)
        return digest_of(self.name, self.side, self.n_nodes, self.tags is None, *columns)

    def keep(self, rows: np.ndarray) -> "Graph":
        return self if rows.all() else replace(self, rows=self.rows[rows].reset_index(drop=True))
