"""Which domains to combine for recommendations, and how sure that is. `Study` is the one door."""

from typing import TYPE_CHECKING, Any

from crossrec_core.work.errors import InputError
from crossrec_core.work.progress import Cancelled, Step, watching

if TYPE_CHECKING:
    from crossrec_core.study.study import Study

__all__ = ["Cancelled", "InputError", "Step", "Study", "watching"]


def __getattr__(name: str) -> Any:
    # Study brings in pandas and SciPy, which `crossrec --help` must not wait for.
    if name == "Study":
        from crossrec_core.study.study import Study

        return Study
    raise AttributeError(name)
