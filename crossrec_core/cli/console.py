"""The terminal: tables on standard output; progress and notes on standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from crossrec_core.work.progress import Step, watching

if TYPE_CHECKING:
    import pandas as pd
    from rich.progress import Progress

SCREEN_ROWS = 200
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_bars: "list[Progress]" = []


def plain(text: object) -> str:
    """Text on one line, with no character that a terminal would obey."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


def _print(text: str, err: bool = False) -> None:
    """The progress bar makes way, and returns with the next step. What the stream cannot encode is escaped."""
    for bar in _bars:
        bar.live.stop()
    encoding = (sys.stderr if err else sys.stdout).encoding
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)


def say(*sentences: str) -> None:
    for sentence in filter(None, sentences):
        _print(plain(sentence), err=True)


def deliver(table: "pd.DataFrame", output: Path | None, width: int | None = None) -> None:
    """Write the table, or print it; `width` is the number of columns worth printing."""
    if output:
        from crossrec_core.present.exports import write_table

        write_table(table, output)
        say(f"Wrote {len(table):,} rows to {output}.")
        return
    shown = table.iloc[: SCREEN_ROWS if sys.stdout.isatty() else None, :width]
    columns = []
    for name, values in shown.items():
        form = ("{:.4f}" if (values.dropna() % 1).any() else "{:.0f}").format if values.dtype.kind == "f" else plain
        cells = [
            plain(name),
            *(form(value) if there else "" for value, there in zip(values, values.notna(), strict=True)),
        ]
        longest, pad = max(map(len, cells)), str.rjust if values.dtype.kind in "fiu" else str.ljust
        columns.append([pad(cell, longest) for cell in cells])
    _print("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))
    if shown.shape != table.shape:
        rows = f"{len(table):,} rows and " if len(shown) < len(table) else ""
        say(f"--output FILE writes all {rows}{table.shape[1]} columns.")


@contextmanager
def progress() -> Iterator[None]:
    """A bar on a terminal; elsewhere, a line for each stage."""
    if not sys.stderr.isatty():
        said: set[str] = {""}

        def line(step: Step) -> None:
            if step.text not in said:
                said.add(step.text)
                say(f"{step.text}…")

        with watching(line):
            yield
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    parts = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bar = Progress(*parts, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("Reading", total=1)

    def move(step: Step) -> None:
        if step.text:
            share = step.done / (step.total + 0.01) if step.total else 0
            bar.update(task, description=plain(step.text), completed=share)
            bar.start()

    _bars.append(bar)
    try:
        with bar, watching(move):
            yield
    finally:
        _bars.remove(bar)
