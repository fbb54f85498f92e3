"""What reading finds on the way: notes, and every row that it leaves out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from crossrec_core.data.cells import spread
from crossrec_core.data.log import Origin


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """`pd.concat` that keeps categorical columns so."""
    if len(frames) == 1:
        return frames[0]
    joiners = {
        name: union_categoricals if kind == "category" else np.concatenate for name, kind in frames[0].dtypes.items()
    }
    return pd.DataFrame({name: join([frame[name] for frame in frames]) for name, join in joiners.items()})


@dataclass
class Findings:
    notes: list[str] = field(default_factory=list)
    left_out: list[pd.DataFrame] = field(default_factory=list)

    def leave_out(self, file: str, rows: pd.DataFrame, reasons: Mapping[str, pd.Series | np.ndarray]) -> np.ndarray:
        """Record each row under the first reason that holds for it. Returns which rows stay."""
        keep = np.ones(len(rows), bool)
        for reason, holds in reasons.items():
            gone = keep & np.asarray(holds)
            if gone.any():
                same = np.zeros(gone.sum(), np.int8)
                record = {"file": spread(pd.Index([file]), same), "line": rows.line.to_numpy()[gone]}
                record["reason"] = spread(pd.Index([reason]), same)
                for role in ("user", "item"):
                    ids = pd.Categorical(rows[role][gone]) if role in rows else spread(pd.Index([""]), same)
                    record[role] = ids.remove_unused_categories()
                self.left_out.append(pd.DataFrame(record))
                keep &= ~gone
        return keep

    def added_to(self, origin: Origin) -> Origin:
        frames = [frame for frame in (origin.left_out, *self.left_out) if len(frame)]
        left_out = origin.left_out.reindex(columns=["file", "line", "reason", "user", "item"])
        if frames:
            left_out = stacked(frames).sort_values(["file", "line"], ignore_index=True)
        return replace(origin, notes=tuple(dict.fromkeys((*origin.notes, *self.notes))), left_out=left_out)
