"""Runs independent tasks through joblib: in threads here, or on a Dask cluster."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from crossrec_core.work.errors import InputError
from crossrec_core.work.progress import Progress, Step, report, watcher, watching

A = TypeVar("A")
T = TypeVar("T")

CONNECT_SECONDS = 3
CORES = cpu_count()

_jobs: ContextVar[int] = ContextVar("jobs", default=CORES)


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy's own BLAS must be loaded to be found

    return ThreadpoolController()


@cache
def _reuse_memory() -> None:
    """Once it has freed a block this large, glibc keeps smaller ones for reuse instead of mapping each anew."""
    bytes(30 * 2**20)


class _OneBlasThread:
    """Tasks take the cores, and a sum split between threads would differ in its last digits.

    The limit holds for the whole process, so the last one out restores it.
    """

    def __init__(self) -> None:
        self.lock, self.inside, self.limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if not self.inside:
                self.limit.enter_context(_blas().limit(limits=1))
            self.inside += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.inside -= 1
            if not self.inside:
                self.limit.close()


_one_blas_thread = _OneBlasThread()


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Say where the tasks inside the block run."""
    _reuse_memory()
    with ExitStack() as stack:
        stack.enter_context(_one_blas_thread)
        stack.callback(_jobs.reset, _jobs.set(-1 if scheduler else jobs or _jobs.get()))
        if scheduler:
            stack.enter_context(parallel_config(backend="dask", client=stack.enter_context(_connect(scheduler))))
        yield


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs Dask: in the crossrec folder, run pip install ".[dask]".') from None
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}. Check the address and that it runs.") from None


class _Task:
    """A call as a worker runs it: on one core, open to cancelling, and leaving progress texts to its caller.

    It carries its own argument, which Dask would otherwise keep on one worker and lose with it.
    """

    def __init__(self, call: Callable[[], Any], callback: Progress | None = None) -> None:
        self.call, self.callback = call, callback

    def __call__(self) -> Any:
        with workers(jobs=1), watching(self._pulse):
            report()
            return self.call()

    def _pulse(self, _: Step) -> None:
        if self.callback:
            self.callback(Step())

    def __reduce__(self) -> tuple[type, tuple[Any]]:
        return _Task, (self.call,)


def side_by_side(function: Callable[[A], T], arguments: Sequence[A], text: str, *, here: bool = False) -> Iterator[T]:
    """`function` of each argument, in order, as they finish. `here` keeps the tasks off a cluster."""
    report(text, 0, len(arguments))
    results = (function(argument) for argument in arguments)
    if len(arguments) > 1 and _jobs.get() != 1:
        tasks = [delayed(_Task(partial(function, argument), watcher.get()))() for argument in arguments]
        where = {"backend": "threading"} if here else {"prefer": "threads"}
        results = Parallel(_jobs.get(), return_as="generator", batch_size=1, **where)(tasks)
    try:
        for done, result in enumerate(results, 1):
            yield result
            report(text, done, len(arguments))
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib objects to results that a cancel leaves unused
            results.close()
