"""What belongs to one browser: its uploaded study and its jobs. Idle ones give up their study when memory is short."""

import os
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from crossrec_core.models.task import Settings
from crossrec_core.study.study import Study
from crossrec_core.work.errors import InputError
from pages._shared import cookie
from pages._shared.job import Job

MEMORY_MB = float(os.environ.get("CROSSREC_MEMORY_MB", 4096))
IDLE_SECONDS = 600.0
SWEEP_SECONDS = 30.0


@dataclass(eq=False)
class Workspace:
    study: Study | None = None
    opening: Job[Study] | None = None  # replaces the study only once it has succeeded
    evicted: str | None = None  # the name of the study that was closed to free memory
    variants: dict[tuple[Study, Settings], Study] = field(default_factory=dict)
    jobs: dict[Hashable, Job[Any]] = field(default_factory=dict)
    seen: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def hold(self, study: Study | None) -> None:
        """Let go of everything that refers to the former study."""
        with self.lock:
            for job in self.jobs.values():
                job.cancel()
            self.study, self.opening, self.evicted, self.variants, self.jobs = study, None, None, {}, {}

    def idle(self) -> bool:
        last = max([self.seen, *(job.seen for job in [*self.jobs.values(), self.opening] if job)])
        return time.monotonic() - last > IDLE_SECONDS


class Workspaces:
    def __init__(self, limit: float) -> None:
        self.limit = limit  # in bytes, for all uploaded studies and their results
        self._by_token: dict[str, Workspace] = {}
        self._lock, self._swept = threading.Lock(), time.monotonic()

    def visit(self, token: str) -> Workspace:
        with self._lock:
            own = self._by_token.setdefault(token, Workspace())
            own.seen = time.monotonic()
            if own.seen - self._swept > SWEEP_SECONDS:
                self._sweep()
        return own

    def admit(self, own: Workspace, study: Study) -> None:
        """Give the workspace this study. One viewer alone is never refused."""
        size = footprint(study)
        with self._lock:
            others = self._sweep(own, size)
        if others and others + size > self.limit:
            raise InputError("The server's memory is taken by other viewers' studies. Try again in ten minutes.")
        own.hold(study)

    def _sweep(self, own: Workspace | None = None, room: int = 0) -> int:
        """Evict, the longest idle first, until there is room. Gives the bytes that all but `own` still hold."""
        self._swept = time.monotonic()
        self._by_token = {key: one for key, one in self._by_token.items() if self._swept - one.seen < cookie.LIFETIME}
        sizes = {one: footprint([one.study, one.opening]) for one in self._by_token.values() if one is not own}
        for one in sorted(filter(Workspace.idle, sizes), key=lambda one: one.seen):
            if not sizes[one]:
                one.variants, one.jobs = {}, {key: job for key, job in one.jobs.items() if not job.ended.is_set()}
            elif sum(sizes.values()) + room > self.limit:
                name = one.study.log.origin.name if one.study else "Your upload"
                one.hold(None)
                one.evicted, sizes[one] = name, 0
        return sum(sizes.values())


def footprint(thing: object) -> int:
    """The bytes of all arrays and tables that can be reached from it, each counted once."""
    total, seen, waiting = 0, {}, [thing]
    while waiting:
        if id(part := waiting.pop()) in seen:
            continue
        seen[id(part)] = part
        if isinstance(part, np.ndarray | pd.Index | pd.Series):
            total += part.nbytes
        elif isinstance(part, pd.DataFrame):
            total += int(part.memory_usage().sum())
        elif isinstance(part, dict | list | tuple):
            waiting += list(part.values() if isinstance(part, dict) else part)
        elif type(part).__module__.startswith(("crossrec_core", "scipy.sparse", "pages")):
            waiting.append(getattr(part, "__dict__", None))
    return total


ALL = Workspaces(MEMORY_MB * 2**20)


def current() -> Workspace:
    """This browser's workspace. With cookies blocked, it lasts until the next reload."""
    token = st.context.cookies.get(cookie.NAME, "")
    return ALL.visit(token if cookie.is_token(token) else st.session_state.setdefault("token", cookie.new_token()))
