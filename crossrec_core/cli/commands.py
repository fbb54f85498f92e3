"""One short function a command: it asks Study, delivers the table and says what it shows."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from crossrec_core.cli import options
from crossrec_core.cli.console import deliver, say
from crossrec_core.cli.running import command
from crossrec_core.work.errors import InputError

if TYPE_CHECKING:
    from crossrec_core.study.study import Study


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
    click.option(
        "--method", "methods", type=str.lower, multiple=True, metavar="NAME",
        help="Score only this method and the baseline. Repeatable.",
    ),
)  # fmt: skip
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
        "--table", type=options.choice("gains", "recall", "correlation", "pairs"),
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
        "--protocol", type=options.choice("newcomers", "existing", "later", "new-items"),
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


ALL = [inspect, correlate, recommend, evaluate, select, kernels, predict, audience, report, save]
