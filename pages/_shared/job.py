"""Work in a background thread, which gives way once nobody waits for it."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from crossrec_core.work.progress import Cancelled, Step, watching

T = TypeVar("T")

WATCHED_SECONDS = 4.0  # a page that shows a job looks at it more often than this
ABANDONED_SECONDS = 1_800.0
MOST_UNWATCHED = 2  # on the whole server

_running: set["Job[Any]"] = set()


class Job(Generic[T]):
    """Jobs of one `series` are versions of one request, such as one viewer's map for one target after another."""

    def __init__(self, label: str, work: Callable[[], T], series: Hashable) -> None:
        self.label, self.series = label, series
        self.step, self.partial = Step(), None
        self.started = self.seen = time.monotonic()
        self.cancelled = False  # by the viewer
        self.error: Exception | None = None
        self.ended = threading.Event()
        _running.add(self)
        threading.Thread(target=self._run, args=(work,), name=label, daemon=True).start()

    @property
    def stopped(self) -> bool:
        """Whether it ended early, cancelled or to give way. What it finished is in the study's store."""
        return isinstance(self.error, Cancelled)

    def watch(self) -> None:
        self.seen = time.monotonic()

    def cancel(self) -> None:
        self.cancelled = True

    def result(self) -> T:
        """The result of a job that has ended, or its error raised."""
        if self.error:
            raise self.error
        return self._result

    def _run(self, work: Callable[[], T]) -> None:
        try:
            with watching(self._progress):
                self._result = work()
        except Cancelled:
            self.error = Cancelled()  # without the traceback, which holds the work's arrays
        except Exception as error:
            self.error = error
        finally:
            _running.discard(self)
            self.ended.set()

    def _progress(self, step: Step) -> None:
        if step.text:
            self.step = step
        if step.partial is not None:
            self.partial = step.partial
        if self.cancelled or self._gives_way():
            raise Cancelled

    def _gives_way(self) -> bool:
        now = time.monotonic()
        if now - self.seen < WATCHED_SECONDS:
            return False
        later = [job for job in _running.copy() if job.seen > self.seen and not job.cancelled]
        return (
            now - self.seen > ABANDONED_SECONDS
            or any(job.series == self.series for job in later)
            or sum(now - job.seen >= WATCHED_SECONDS for job in later) >= MOST_UNWATCHED
        )
