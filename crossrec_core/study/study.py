"""Study: the one door for the pages, the command line and Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import wraps
from pathlib import Path
from typing import IO, Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

import pandas as pd

from crossrec_core.analysis import audience, correlation, evaluation, kernels, linking, overview, selection
from crossrec_core.analysis.evaluation import Evaluation
from crossrec_core.analysis.protocols import usual_protocol
from crossrec_core.analysis.trials import Trials
from crossrec_core.data import load
from crossrec_core.data.files import name_of
from crossrec_core.data.graph import Side
from crossrec_core.data.ids import respelled
from crossrec_core.data.load import Source
from crossrec_core.data.log import Log
from crossrec_core.models import blend
from crossrec_core.models.lists import Rules
from crossrec_core.models.methods import DEFAULT
from crossrec_core.models.task import Settings, Task
from crossrec_core.study import atlas, campaign, listing, prediction, rehearsal, requests, saved
from crossrec_core.study.requests import Date, Filters, Ids, Names, Picks
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.parallel import workers
from crossrec_core.work.store import Store

P = ParamSpec("P")
T = TypeVar("T")

TOP = 10  # of a list to send
SCORED = 50  # of a list to score


def working(method: Callable[Concatenate[Study, P], T]) -> Callable[Concatenate[Study, P], T]:
    """Run the method's tasks where the study says."""

    @wraps(method)
    def run(study: Study, /, *args: P.args, **kwargs: P.kwargs) -> T:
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
    def load(cls, *logs: Source | Sequence[Source], **options: Any) -> Self:
        """Read files, folders or DataFrames, or open one saved study. Options are those of `load` and of `Study`."""
        own = {name: options.pop(name) for name in ("seed", "embedding", "jobs", "scheduler") if name in options}
        sources: list[Any] = [one for log in logs for one in (log if isinstance(log, list | tuple) else [log])]
        if not any(isinstance(one, Source) and name_of(one).lower().endswith(".crossrec") for one in sources):
            return cls(load.load(*sources, **options), **own)
        given = {
            name: value
            for name, value in options.items()
            if isinstance(value, pd.DataFrame) or value not in (None, (), [], {})
        }
        if len(sources) > 1 or given.keys() & {"columns", "items", "domains", "like_from"}:
            raise InputError(
                "A saved study opens alone: it takes more graphs, but no further log and no option on how to read one."
            )
        log, settings, results = saved.open_saved(sources[0])
        study = cls(load.add_graphs(log, **given), **settings | own)
        study.store = Store(results)
        return study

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
        names = self.log.domains if sources is None else requests.as_list(sources)
        return Task(
            self.log, target, tuple(sorted({self.log[name].name for name in names} - {target})), self.settings,
            self.store, repeats,
        )  # fmt: skip

    def inspect(self) -> pd.DataFrame:
        return overview.sizes(self.log)

    @working
    def correlations(self, domains: Sequence[str] | None = None) -> correlation.Correlations:
        names = requests.as_list(domains) or list(self.log.domains)
        return correlation.correlations(self.task(names[0], names))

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

    @working
    def lists(
        self,
        target: str | None = None,
        sources: Names = None,
        *,
        users: Ids | None = None,
        everyone: bool = False,
        picks: Picks | None = None,
        top: int = TOP,
        method: str = DEFAULT,
        **filters: Unpack[Filters],
    ) -> listing.Listing:
        """Lists for `users`, for `everyone`, for a visitor known by their `picks`, or else for every newcomer."""
        task, rules, notes = self._request(target, sources, top, filters)
        if (users is not None) + everyone + (picks is not None) > 1:
            raise InputError("Ask for one of these at a time: named users, everyone, or a visitor's picks.")
        if picks is not None:
            made = listing.for_people(task, method, rules, top, requests.visitor(task, picks), pd.Index(["visitor"]))
        else:
            named = None if users is None else requests.id_table(self.log, users, "user")
            ids = None if named is None else pd.Index(named["user"]).unique()
            notes += () if named is None else named.attrs.get("notes", ())
            made = listing.for_users(task, method, rules, top, ids, everyone)
        return replace(made, notes=(*notes, *made.notes))

    def recommend(self, target: str | None = None, sources: Names = None, **options: Any) -> pd.DataFrame:
        return self.lists(target, sources, **options).table

    def history(self, user: str) -> pd.DataFrame:
        return listing.history(self.log, self._user(user))

    @working
    def rehearsal(
        self,
        user: str,
        target: str | None = None,
        sources: Names = None,
        *,
        top: int = TOP,
        method: str = DEFAULT,
        **filters: Unpack[Filters],
    ) -> rehearsal.Rehearsal:
        """The list of one of the target's users, with hits marked, from a fit that never saw them."""
        task, rules, _ = self._request(target, sources, top, filters)
        return rehearsal.rehearse(task, method, rules, top, self._user(user))

    @working
    def shares(self, target: str | None = None, sources: Names = None, *, existing: bool = False) -> pd.DataFrame:
        """The share of the blend's first stage that each source and graph has; empty if it could learn nothing."""
        fit = blend.blend_fit(self.task(target, sources), existing)
        table = pd.DataFrame(fit.shares.items() if fit else [], columns=["signal", "share"])
        return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)

    @working
    def evaluation(
        self,
        target: str | None = None,
        sources: Names = None,
        *,
        protocol: str | None = None,
        cutoff: Date = None,
        top: int = SCORED,
        methods: Sequence[str] | None = None,
        **filters: Unpack[Filters],
    ) -> Evaluation:
        """The usual protocol is `newcomers`; `later` with a cutoff; `existing` with repeats or one lone domain."""
        task, rules, notes = self._request(target, sources, top, filters)
        protocol = protocol or usual_protocol(task, cutoff is not None)
        found = evaluation.evaluate(task, protocol, requests.seconds(cutoff), top, requests.as_list(methods), rules)
        return replace(found, notes=(*notes, *found.notes))

    def evaluate(self, target: str | None = None, sources: Names = None, **options: Any) -> pd.DataFrame:
        return self.evaluation(target, sources, **options).table

    @working
    def back_test(
        self,
        target: str | None = None,
        sources: Names = None,
        *,
        existing: bool = False,
        top: int = SCORED,
        method: str = DEFAULT,
        **filters: Unpack[Filters],
    ) -> Evaluation:
        """The gain to expect: `later` for one method and the baselines, on first-time users or on existing ones."""
        task, rules, _ = self._request(target, sources, top, filters)
        group = "existing" if existing else "newcomers"
        return evaluation.evaluate(task, "later", None, top, (method, "trending"), rules, group)

    @working
    def selection(
        self, target: str | None = None, base: Names = (), *, advice: bool = True, **options: Any
    ) -> selection.Selection:
        """Try every other domain. `advice` adds the best combination. Options are those of `evaluation`."""
        return selection.select(self._trials(target, **options), self.task(target, base or ()).sources, advice)

    def select(self, target: str | None = None, base: Names = (), **options: Any) -> pd.DataFrame:
        return self.selection(target, base, advice=False, **options).table

    @working
    def linking(self, candidate: str, target: str | None = None, base: Names = (), **options: Any) -> pd.DataFrame:
        """The candidate's gain with an eighth, a quarter, half and all of its shared users."""
        known, candidate = self.task(target, base or ()).sources, self.log[candidate].name
        if candidate in (*known, self.task(target).target):
            raise InputError(f'"{candidate}" is the target or in the base, so it is no candidate.')
        return linking.linking(self._trials(target, **options), known, candidate)

    @working
    def gains(self, top: int = SCORED) -> pd.DataFrame:
        """Every domain as the only source for every other."""
        return selection.overview([self._trials(name, top=top) for name in self.log.domains])

    @working
    def kernel_weights(
        self, target: str | None = None, *, rank: int | None = None, protocol: str | None = None
    ) -> kernels.Kernels:
        return kernels.kernels(self.task(target), rank, protocol)

    def kernels(self, target: str | None = None, **options: Any) -> pd.DataFrame:
        return self.kernel_weights(target, **options).table

    @working
    def kernel_methods(
        self, target: str | None = None, *, rank: int | None = None, protocol: str | None = None
    ) -> pd.DataFrame:
        """The slides' four methods, and biases alone, on the same held-out events."""
        return kernels.five_methods(self.task(target), rank, protocol)

    @working
    def eigenvector(self, side: Side, graph: str, index: int, target: str | None = None) -> pd.DataFrame:
        """The items or tags at the two ends of one of a graph's eigenvectors."""
        return kernels.ends(self.task(target), side, graph, index)

    @working
    def predict(self, pairs: Source, target: str | None = None, *, rank: int | None = None) -> pd.DataFrame:
        return prediction.predict(self.task(target), pairs, rank)

    @working
    def forecast(
        self,
        target: str | None = None,
        sources: Names = None,
        *,
        horizon: float | None = None,
        active_within: float | None = None,
    ) -> audience.Forecast:
        return audience.forecast(self.task(target, sources), horizon, active_within)

    @working
    def campaign(
        self,
        target: str | None = None,
        sources: Names = None,
        *,
        horizon: float | None = None,
        size: int | None = None,
        control: float = 0.1,
        top: int = 5,
        method: str = DEFAULT,
        **filters: Unpack[Filters],
    ) -> campaign.Campaign:
        """The target's newcomers by their chance of a first visit, each with `top` offers."""
        task, rules, notes = self._request(target, sources, top, filters)
        requests.whole("The size of the audience (--size)", 1 if size is None else size)
        made = campaign.campaign(
            task, audience.forecast(task, horizon, rules.active_within), size, control, method, rules, top
        )
        return replace(made, offers=replace(made.offers, notes=(*notes, *made.offers.notes)))

    def audience(self, target: str | None = None, sources: Names = None, **options: Any) -> pd.DataFrame:
        return self.campaign(target, sources, **options).table

    def _user(self, user: str) -> str:
        return respelled(pd.Series([str(user)]), self.log.users)[0]

    def _request(self, target: str | None, sources: Names, top: int, filters: Filters) -> tuple[Task, Rules, list[str]]:
        requests.whole("The length of a list (--top)", top)
        task = self.task(target, sources, filters.get("repeats", False))
        return task, *requests.rules(task, filters)

    def _trials(
        self,
        target: str | None,
        protocol: str | None = None,
        cutoff: Date = None,
        top: int = SCORED,
        **filters: Unpack[Filters],
    ) -> Trials:
        task, rules, _ = self._request(target, None, top, filters)
        return Trials(task, protocol or usual_protocol(task, cutoff is not None), requests.seconds(cutoff), top, rules)
