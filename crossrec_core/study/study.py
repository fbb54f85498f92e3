"""Study: the one door for the pages, the command line and Python."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import wraps
from pathlib import Path
from typing import IO, Any, Concatenate, ParamSpec, Self, TypeVar

import pandas as pd

from crossrec_core.analysis import correlation, overview
from crossrec_core.data import load
from crossrec_core.data.log import Log
from crossrec_core.models.task import Settings, Task
from crossrec_core.study import atlas, saved
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.parallel import workers
from crossrec_core.work.store import Store

P = ParamSpec("P")
T = TypeVar("T")

Names = str | Sequence[str] | None


def working(method: Callable[Concatenate["Study", P], T]) -> Callable[Concatenate["Study", P], T]:
    """Run the method's tasks where the study says."""

    @wraps(method)
    def run(study: "Study", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with workers(study.jobs, study.scheduler):
            return method(study, *args, **kwargs)

    return run


class Study:
    """A log, its graphs, the settings, and the results computed so far."""

    def __init__(
        self,
        log: Log,
        *,
        seed: int = 0,
        embedding: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.log, self.settings, self.store = log, Settings(seed, embedding), Store()
        self.jobs, self.scheduler = jobs, scheduler

    @classmethod
    def load(cls, *logs: load.Source, **options: Any) -> Self:
        """Read files, folders or DataFrames, or open one saved study. Options are those of `load` and of `Study`."""
        own = {name: options.pop(name) for name in ("seed", "embedding", "jobs", "scheduler") if name in options}
        if any(str(getattr(log, "name", log)).lower().endswith(".crossrec") for log in logs):
            log, settings, results = saved.open_saved(logs[0])
            study = cls(log, **settings | own)
            study.store = Store(results)
            return study
        return cls(load.load(*logs, **options), **own)

    @classmethod
    def demo(cls, **options: Any) -> Self:
        from crossrec_core.data.demo import demo

        return cls(demo(), **options)

    def save(self, file: str | Path | IO[bytes]) -> None:
        saved.save(file, self.log, asdict(self.settings), self.store.results.copy())

    def task(self, target: str | None = None, sources: Names = None, repeats: bool = False) -> Task:
        """A checked request. `sources=None` means all other domains."""
        if target is None and len(self.log.domains) > 1:
            raise InputError(f"Name the target (--target): one of {some(self.log.domains, 40)}.")
        target = self.log[next(iter(self.log.domains)) if target is None else target].name
        names = self.log.domains if sources is None else [sources] if isinstance(sources, str) else sources
        return Task(
            self.log, target, tuple(sorted({self.log[name].name for name in names} - {target})), self.settings,
            self.store, repeats,
        )  # fmt: skip

    def inspect(self) -> pd.DataFrame:
        return overview.sizes(self.log)

    @working
    def correlations(self, domains: Sequence[str] | None = None) -> correlation.Correlations:
        return correlation.correlations(self.task(next(iter(domains or self.log.domains)), domains or None))

    def correlate(self, domains: Sequence[str] | None = None) -> pd.DataFrame:
        return self.correlations(domains).table

    @working
    def pair(self, first: str, second: str) -> correlation.Pair:
        return correlation.pair(self.task(first, second))

    @working
    def atlas(self, target: str | None = None, sources: Names = None) -> atlas.Atlas:
        """The common space, to be mapped and searched."""
        task = self.task(target, sources)
        return self.store.get(("atlas", *task.key), lambda: atlas.Atlas(task), view=True)
