"""One domain's events, and the likes that follow from them."""

import hashlib
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.work.errors import InputError

DAY = 86_400.0


def digest_of(*parts: object) -> str:
    """A digest of the whole content of numeric arrays, and of the text of anything else."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()[:24]


def meant(name: str, known: Collection[str]) -> str:
    """The known domain that differs from `name` at most in case, Unicode form and surrounding spaces; else `name`."""

    def folded(text: str) -> str:
        return unicodedata.normalize("NFKC", str(text)).strip().casefold()

    return name if name in known else min((other for other in known if folded(other) == folded(name)), default=name)


@dataclass(frozen=True)
class Rule:
    """What an event's value is, and what makes it a like."""

    kind: Literal["rating", "count", "event"] = "event"
    like_from: float | None = None  # for ratings; None where the scale is unknown

    def __str__(self) -> str:
        if self.kind == "rating":
            return "no known rating scale" if self.like_from is None else f"a rating of {self.like_from:g} or more"
        return "a total count above zero" if self.kind == "count" else "every event"


@dataclass(frozen=True, eq=False)
class Domain:
    """Rows of every matrix are all users of the log, columns this domain's items. Splits keep both."""

    name: str
    items: pd.DataFrame  # indexed by text id, sorted; `title` (the id where there is none), then catalogue columns
    events: pd.DataFrame  # user, item (int32), value, time (float64: seconds or NaN); sorted by user, item, time, value
    rule: Rule
    n_users: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_users, len(self.items)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.name, self.shape, self.rule, *(self.events[name].to_numpy() for name in self.events))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """One row per (user, item), with its first time.

        Counts are summed. Of ratings the latest stands, and ties or undated repeats are averaged.
        """
        user, item, value, time = (self.events[name].to_numpy() for name in ("user", "item", "value", "time"))
        new = np.ones(len(user), bool)
        new[1:] = (user[1:] != user[:-1]) | (item[1:] != item[:-1])
        if new.all():
            return self.events
        starts, pair = np.flatnonzero(new), np.cumsum(new) - 1
        if self.rule.kind == "rating":
            stands = ~np.isnan(value)
            stands &= ~(time < np.fmax.reduceat(np.where(stands, time, np.nan), starts)[pair])
            with np.errstate(invalid="ignore"):
                total = np.bincount(pair, np.where(stands, value, 0)) / np.bincount(pair, stands)
        else:
            total = np.add.reduceat(value, starts)
        first = np.fmin.reduceat(time, starts)
        return pd.DataFrame({"user": user[starts], "item": item[starts], "value": total, "time": first})

    @cached_property
    def liked(self) -> pd.DataFrame:
        """The pairs that are likes, in the order of the entries of `likes`."""
        if self.rule.kind != "rating":
            keep = self.pairs.value > 0
        elif self.rule.like_from is None:
            raise InputError(
                f'The ratings in "{self.name}" are on no known scale. '
                "Say from which rating on an event is a like (--like-from)."
            )
        else:
            keep = self.pairs.value >= self.rule.like_from
        return self.pairs if keep.all() else self.pairs[keep]

    @cached_property
    def likes(self) -> csr_array:
        return self._matrix(self.liked)

    @cached_property
    def seen(self) -> csr_array:
        """Every pair with an event, dislikes too."""
        return self._matrix(self.pairs)

    @cached_property
    def activity(self) -> np.ndarray:
        """Likes per user."""
        return np.diff(self.likes.indptr)

    @cached_property
    def popularity(self) -> np.ndarray:
        """Likes per item."""
        return np.bincount(self.likes.indices, minlength=len(self.items))

    @cached_property
    def titles(self) -> list[str]:
        return self.items.title.tolist()

    @cached_property
    def visits(self) -> csr_array:
        """Events per pair."""
        return csr_array(
            (np.ones(len(self.events), np.float32), (self.events["user"], self.events["item"])), self.shape
        )

    @cached_property
    def last_seen(self) -> np.ndarray:
        """Each user's latest time, or NaN."""
        last = np.full(self.n_users, np.nan)
        np.fmax.at(last, self.events["user"].to_numpy(), self.events.time.to_numpy())
        return last

    def shared(self, other: "Domain") -> np.ndarray:
        """The users who have a like in both."""
        return np.flatnonzero((self.activity > 0) & (other.activity > 0))

    def require_likes(self) -> None:
        if not len(self.liked):
            raise InputError(f'"{self.name}" has no likes, where a like is {self.rule}.')

    def keep(self, events: np.ndarray) -> "Domain":
        """The domain with only the events under a boolean mask."""
        return self if events.all() else replace(self, events=self.events[events].reset_index(drop=True))

    def _matrix(self, pairs: pd.DataFrame) -> csr_array:
        starts = np.searchsorted(pairs["user"].to_numpy(), np.arange(self.n_users + 1, dtype=np.int32))
        items = pairs["item"].to_numpy(copy=True)
        return csr_array((np.ones(len(pairs), np.float32), items, starts.astype(np.int32)), self.shape)
