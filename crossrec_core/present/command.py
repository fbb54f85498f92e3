"""The command that gives the same figures again."""

import shlex
from collections.abc import Sequence

from crossrec_core.study.study import Study


def command_line(study: Study, name: str, options: Sequence[str] = ()) -> str:
    """A study that came from no file is named as a saved one."""
    settings = study.settings
    words = ["crossrec", name, *(study.log.origin.arguments or ["study.crossrec"]), *options]
    words += ["--seed", str(settings.seed)] if settings.seed else []
    words += ["--embedding", settings.embedding] if settings.embedding else []
    return shlex.join(words)
