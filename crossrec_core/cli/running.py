"""What every command on a study does first: it checks the output, opens the study and says what reading found."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from crossrec_core.cli import options
from crossrec_core.cli.console import progress, say
from crossrec_core.work.errors import InputError

if TYPE_CHECKING:
    from crossrec_core.study.study import Study


def command(*own: options.Decorator, writes: str | None = None) -> Callable[[Callable[..., None]], click.Command]:
    """A command on a study. It gives a table, unless it `writes` a file with this extension."""

    def wrap(function: Callable[..., None]) -> click.Command:
        @wraps(function)
        def run(log: tuple[Path, ...], output: Path | None, **typed: Any) -> None:
            from crossrec_core.present.exports import WRITERS, check_output

            typed = given(typed)
            if output:
                check_output(output, [writes] if writes else list(WRITERS))
                if writes != ".crossrec" and output.resolve() in _inputs(log, typed):
                    raise InputError(f"{output} is one of the inputs. Name another file for --output.")
            with progress():
                function(open_study(log, typed), output, **typed)

        file = click.option("--output", type=options.FILE, required=True, metavar=f"FILE{writes}")
        log = click.argument("log", nargs=-1, required=True, type=options.FILE)
        where = file if writes else options.output
        return options.together(click.command(), log, *own, where, *options.STUDY.values())(run)

    return wrap


def _inputs(logs: tuple[Path, ...], typed: dict[str, Any]) -> set[Path]:
    values = [one for value in typed.values() for one in (value if isinstance(value, tuple) else [value])]
    inside = [file for path in logs if path.is_dir() for file in path.iterdir()]
    return {path.resolve() for path in (*logs, *inside, *values) if isinstance(path, Path)}


def given(typed: dict[str, Any]) -> dict[str, Any]:
    """Only what was typed, so that defaults stand once, in Study."""
    return {name: value for name, value in typed.items() if value is not False and value not in (None, (), {})}


def open_study(logs: tuple[Path, ...], typed: dict[str, Any]) -> "Study":
    """Takes the study's own options out of `typed`."""
    from crossrec_core.present.overview import reasons
    from crossrec_core.study.study import Study

    study = Study.load(*logs, **{name: typed.pop(name) for name in options.STUDY if name in typed})
    log = study.log
    if log.origin.generated:
        say("This log is generated.")
    say(*log.origin.notes)
    if len(log.origin.left_out):
        say(f"Rows left out (inspect --left-out lists them): {reasons(log.origin.left_out)}")
    say(f"Counted as a like: {' or '.join(sorted({str(domain.rule) for domain in log.domains.values()}))}.")
    for graph in log.graphs:
        counts = ", ".join(f"{what}: {count:,}" for what, count in graph.counts.items() if count)
        say(f'The {graph.side} graph "{graph.name}". {counts[:1].upper()}{counts[1:]}.' if counts else "")
    return study
