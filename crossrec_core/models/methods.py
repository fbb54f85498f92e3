"""Every recommender, by the name that users give."""

from collections.abc import Callable

from crossrec_core.models.blend import Blend
from crossrec_core.models.kernel import Kernel
from crossrec_core.models.nearest import Cosine, Mapping
from crossrec_core.models.popular import BuyAgain, Popular, Trending
from crossrec_core.models.recommender import Recommender
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError

DEFAULT = "blend"

METHODS: dict[str, Callable[[Task], Recommender]] = {
    "blend": Blend,
    "popular": Popular,
    "trending": Trending,
    "buy-again": BuyAgain,
    "cosine": Cosine,
    "mapping": Mapping,
    "kernel": Kernel,
}


def checked(method: str) -> str:
    if method not in METHODS:
        raise InputError(f'There is no method "{method}". Choose from {", ".join(METHODS)}.')
    return method


def recommender(task: Task, method: str) -> Recommender:
    return task.store.get(("recommender", *task.key, checked(method)), lambda: METHODS[method](task), view=True)
