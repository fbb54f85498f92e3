"""The command that gives the same figures again, and messages for readers who have no command line."""

import re
import shlex
from collections.abc import Iterable, Sequence

from crossrec_core.study.study import Study

# What a page calls the options that a message may name outside brackets.
_ON_A_PAGE = {
    "--active-within": "the filter on recent activity",
    "--column timestamp=NAME": "the timestamp column on the Data page",
    "--everyone": "everyone's lists",
    "--items": "the Data page",
    "--like-from": "the like rule",
    "--protocol existing": "the test on existing users",
    "--protocol later": "the back-test",
}
_HINT = re.compile(r" \(--[a-z][^()]*\)(?=[.,: ]|$)")


def command_line(study: Study, name: str, options: Sequence[str] = ()) -> str:
    """A study that cannot be read again from files is named as a saved one."""
    settings, files = study.settings, study.log.origin.arguments or ["study.crossrec"]
    words = ["crossrec", name, *files, *options]
    words += ["--seed", str(settings.seed)] if settings.seed else []
    words += ["--embedding", settings.embedding] if settings.embedding else []
    return shlex.join(words)


def repeated(option: str, values: Iterable[str]) -> list[str]:
    """`--source Books --source Games`."""
    return [word for value in values for word in (option, value)]


def without_options(message: str) -> str:
    """A message of the core for a page or the report: `(--horizon)` goes, and other options are put into words."""
    plain = _HINT.sub("", message)
    for option, words in _ON_A_PAGE.items():
        plain = plain.replace(option, words.capitalize() if plain.startswith(option) else words)
    return plain
