"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Any], Any]
FILE = click.Path(path_type=Path)


def _pairs(kind: click.ParamType) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], dict[str, Any]]:
    def parse(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
        if wrong := [pair for pair in given if "=" not in pair]:
            raise click.BadParameter(f'write it as {option.metavar}, not "{wrong[0]}".')
        return {name: kind(value, option, context) for name, value in (pair.split("=", 1) for pair in given)}

    return parse


def choice(*words: str) -> click.ParamType:
    return click.Choice(words, case_sensitive=False)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _files(flag: str, name: str, text: str) -> Decorator:
    return click.option(flag, name, type=FILE, multiple=True, metavar="FILE", help=f"{text} Repeatable.")


STUDY = {
    "domains": click.option("--domain", "domains", multiple=True, metavar="NAME", help="Keep only these. Repeatable."),
    "columns": click.option(
        "--column", "columns", multiple=True, metavar="ROLE=NAME", callback=_pairs(click.STRING),
        help="The column for user, item, domain, rating, count, timestamp or title. Repeatable.",
    ),
    "items": click.option("--items", type=FILE, metavar="FILE", help="A catalogue, joined by item id."),
    "like_from": click.option("--like-from", type=float, metavar="RATING", help="The lowest rating that is a like."),
    "encoding": click.option("--encoding", help="The text files' encoding, if it is not UTF-8."),
    "date_order": click.option("--date-order", type=choice("dmy", "mdy"), help="How to read 01/02/2024."),
    "user_graphs": _files("--user-graph", "user_graphs", "Links between users."),
    "item_graphs": _files("--item-graph", "item_graphs", "Links between items."),
    "user_tags": _files("--user-tags", "user_tags", "Users and their tags."),
    "item_tags": _files("--item-tags", "item_tags", "Items and their tags."),
    "tags": _files("--tags", "tags", "User, item and tag: a graph on both sides."),
    "seed": click.option("--seed", type=int, help="The same seed gives the same figures.  [default: 0]"),
    "embedding": click.option("--embedding", type=choice("word2vec", "svd"), help="Use this one everywhere."),
    "jobs": click.option("--jobs", type=click.IntRange(min=1), help="Tasks at a time.  [default: one a core]"),
    "scheduler": click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask cluster."),
}  # fmt: skip

target = click.option("--target", help="The domain to recommend in; not needed if there is only one.")
sources = click.option(
    "--source", "sources", multiple=True, metavar="NAME", help="Use only these other domains. Repeatable."
)
output = click.option("--output", type=FILE, metavar="FILE", help="Write the table as .csv, .parquet, .jsonl or .xlsx.")
method = click.option(
    "--method",
    type=str.lower,
    metavar="NAME",
    help="blend (the default), popular, trending, buy-again, cosine, mapping or kernel.",
)
rank = click.option("--rank", type=int, help="The number of factors.  [default: 10]")
filters = together(
    click.option("--allow", type=FILE, metavar="FILE", help="List only these items."),
    click.option("--block", type=FILE, metavar="FILE", help="Never list these items."),
    click.option(
        "--max-per", multiple=True, metavar="COLUMN=N", callback=_pairs(click.INT),
        help="At most N items of a list share a value of this catalogue column. Repeatable.",
    ),
    click.option("--active-within", type=float, metavar="DAYS", help="Keep only users and items seen lately."),
    click.option("--repeats", is_flag=True, help="Let people be offered what they liked before."),
)  # fmt: skip
scoring = together(
    click.option(
        "--protocol", type=choice("newcomers", "existing", "later"), help="What to hide.  [default: newcomers]"
    ),
    click.option("--cutoff", metavar="DATE", help="For later: hide all from this date on, such as 2024-03-31."),
    click.option("--top", type=int, help="The length of the lists to score.  [default: 50]"),
    filters,
)
