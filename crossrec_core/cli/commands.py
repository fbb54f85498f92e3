"""One short function a command: it asks Study, delivers the table and says what it shows."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from crossrec_core.cli import options
from crossrec_core.cli.console import deliver, progress, say
from crossrec_core.work.errors import InputError

if TYPE_CHECKING:
    from crossrec_core.study.study import Study

ALL: list[click.Command] = []


def command(*own: options.Decorator, writes: str | None = None) -> options.Decorator:
    """A command on a study. It gives a table, unless it `writes` a file with this extension."""

    def register(function: Callable[..., None]) -> None:
        @wraps(function)
        def run(log: tuple[Path, ...], output: Path | None, **typed: Any) -> None:
            from crossrec_core.present.exports import WRITERS, check_output

            typed = options.given(typed)
            if output:
                check_output(output, [writes] if writes else list(WRITERS))
                values = [one for value in typed.values() for one in (value if isinstance(value, tuple) else [value])]
                read = [path.resolve() for path in (*log, *values) if isinstance(path, Path)]
                read += [file.resolve() for path in log if path.is_dir() for file in path.iterdir()]
                if output.resolve() in read and writes != ".crossrec":
                    raise InputError(f"{output} is one of the inputs. Name another file for --output.")
            with progress():
                function(options.open_study(log, typed), output, **typed)

        where = (
            click.option("--output", type=options.FILE, required=True, metavar=f"FILE{writes}")
            if writes
            else options.output
        )
        log = click.argument("log", nargs=-1, required=True, type=options.FILE)
        ALL.append(options.together(click.command(), log, *own, where, *options.STUDY.values())(run))

    return register


@ALL.append
@click.command()
@click.argument("log", nargs=-1, type=options.FILE)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=int, help="[default: the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@options.together(*options.STUDY.values())
def dashboard(log: tuple[Path, ...], host: str, port: int | None, no_browser: bool, **typed: Any) -> None:
    """Open the dashboard, on the demo if no log is named."""
    from crossrec_core.cli.launch import launch

    typed, study = options.given(typed), None
    if log and not log[0].suffix and not log[0].exists():
        raise InputError(f'"{log[0]}" is no file, and none of the commands {", ".join(str(one.name) for one in ALL)}.')
    if log:
        study = options.open_study(log, typed)
    elif typed.keys() - {"seed", "embedding", "jobs", "scheduler"}:
        raise InputError("Options on how to read a log need a log. Name one, or leave them out for the demo.")
    elif typed:
        from crossrec_core.study.study import Study

        study = Study.demo(**typed)
    launch(study, host=host, port=port, browser=not no_browser)


@command(click.option("--left-out", is_flag=True, help="List the rows that were left out instead, with the reasons."))
def inspect(study: Study, output: Path | None, left_out: bool = False) -> None:
    """Count users, items, events and likes per domain."""
    deliver(study.log.origin.left_out if left_out else study.inspect(), output)


@command()
def correlate(study: Study, output: Path | None) -> None:
    """Measure how related each pair of domains is."""
    found = study.correlations()
    deliver(found.table, output)
    say(*found.notes)


@command(
    options.target,
    options.sources,
    click.option("--users", type=options.FILE, metavar="FILE", help="Serve these users.  [default: every newcomer]"),
    click.option("--user", multiple=True, metavar="ID", help="Serve this user. Repeatable."),
    click.option("--everyone", is_flag=True, help="Serve existing users as well as newcomers."),
    click.option("--top", type=int, help="The length of a list.  [default: 10]"),
    options.method,
    options.filters,
)
def recommend(study: Study, output: Path | None, user: tuple[str, ...] = (), **typed: Any) -> None:
    """List items for people, with a reason for each."""
    from crossrec_core.present.lists import finding

    if user and "users" in typed:
        raise InputError("Name the users with --user or with --users, not both.")
    made = study.lists(users=user or typed.pop("users", None), **typed)
    deliver(made.table, output)
    say(*made.notes, finding(made, study.task(typed.get("target")).target))


@command(
    options.target,
    options.sources,
    options.scoring,
    click.option("--method", "methods", multiple=True, help="Score only this method and the baseline. Repeatable."),
)
def evaluate(study: Study, output: Path | None, **typed: Any) -> None:
    """Score every method against the bestsellers, on hidden likes."""
    from crossrec_core.present.evaluation import back_tested, expectation, finding

    found = study.evaluation(**typed)
    if output:
        deliver(found.table, output)
    for group, table in () if output else found.groups.items():
        say(f"{group.capitalize()}: {table.users[0]:,} users.")
        deliver(table, None, width=11)
    say(*found.notes)
    if found.protocol == "later":
        return say(finding(found))
    same = {name: value for name, value in typed.items() if name not in ("target", "sources", "protocol", "methods")}
    same |= {"existing": found.protocol == "existing", "method": found.leader}
    test = back_tested(study, found.target, study.task(found.target, typed.get("sources")).sources, **same)
    return say(finding(found, test), expectation(test))


@command(
    options.target,
    click.option("--source", "base", multiple=True, metavar="NAME", help="A domain of the base to add to. Repeatable."),
    options.scoring,
    click.option(
        "--table", type=click.Choice(["gains", "recall", "correlation", "pairs"]),
        help="Instead of the gains: one of the paper's two tables, or every source for every target.",
    ),
    click.option("--no-advice", is_flag=True, help="Skip the best combination and its back-test, the slowest part."),
)  # fmt: skip
def select(study: Study, output: Path | None, table: str = "gains", no_advice: bool = False, **typed: Any) -> None:
    """Find out which domains are worth adding, and how sure that is."""
    from crossrec_core.present import selection

    if table == "pairs":
        if typed.keys() - {"top"}:
            raise InputError("--table pairs tries every target from an empty base; of select's options it takes --top.")
        return deliver(study.gains(**typed).set_index("target").reset_index(), output, width=11)
    found = study.selection(advice=not no_advice, **typed)
    if table == "gains":
        deliver(found.table, output, width=10)
    else:
        deliver((selection.recall_table if table == "recall" else selection.correlation_table)(found), output)
    return say(*found.notes, *selection.remarks(found), selection.finding(found))


@command(
    options.target,
    options.rank,
    click.option(
        "--protocol", type=click.Choice(["newcomers", "existing", "later", "new-items"]),
        help="What to hide.  [default: newcomers for user graphs, new-items for item graphs]",
    ),
)  # fmt: skip
def kernels(study: Study, output: Path | None, **typed: Any) -> None:
    """Learn what each graph is worth."""
    from crossrec_core.present.kernels import finding

    found = study.kernel_weights(**typed)
    deliver(found.table, output)
    say(*found.notes, finding(found))


@command(
    options.target,
    click.option("--pairs", type=options.FILE, required=True, metavar="FILE", help="The users and items to predict."),
    options.rank,
)
def predict(study: Study, output: Path | None, **typed: Any) -> None:
    """Predict ratings with the kernel model."""
    table = study.predict(**typed)
    deliver(table, output)
    say(*table.attrs["notes"])


@command(
    options.target,
    options.sources,
    click.option("--horizon", type=float, metavar="DAYS", help="How soon a first visit counts.  [default: by the log]"),
    click.option("--size", type=int, help="Keep this many people, the control group included."),
    click.option("--control", type=float, metavar="FRACTION", help="The share to hold back.  [default: 0.1]"),
    click.option("--top", type=int, help="Offers per person.  [default: 5]"),
    options.method,
    options.filters,
)
def audience(study: Study, output: Path | None, **typed: Any) -> None:
    """Rank the target's newcomers by their chance of a first visit, with offers."""
    from crossrec_core.present.audience import CAUSE, CONTROL, doubts, finding

    made, target = study.campaign(**typed), study.task(typed.get("target")).target
    deliver(made.table, output, width=6)
    say(*made.offers.notes, finding(made.forecast, target, typed.get("size")), *doubts(made.forecast), CAUSE)
    say(CONTROL if (made.table.group == "control").any() else "")


@command(options.target, options.sources, writes=".html")
def report(study: Study, output: Path, target: str | None = None, sources: tuple[str, ...] | None = None) -> None:
    """Write the findings as one HTML file that opens offline."""
    from crossrec_core.data.files import replacing
    from crossrec_core.present import report

    task = study.task(target, sources)
    page = report.report(study, task.target, task.sources)
    with replacing(output) as stream:
        stream.write(page.encode())
    say(f"Wrote {output}.")


@command(options.target, options.sources, writes=".crossrec")
def save(study: Study, output: Path, target: str | None = None, sources: tuple[str, ...] | None = None) -> None:
    """Write the study, with its results for a target, as one file."""
    from crossrec_core.present.findings import gather

    if target or len(study.log.domains) == 1:
        task = study.task(target, sources)
        gather(study, task.target, task.sources)
    else:
        say("With no --target, no results are computed.")
    study.save(output)
    say(f"Wrote {output}.")
