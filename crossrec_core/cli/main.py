"""The `crossrec` command. Only click is imported up front, so that `--help` answers at once."""

from pathlib import Path
from typing import Any

import click

from crossrec_core.cli import commands, options
from crossrec_core.cli.console import plain
from crossrec_core.cli.running import given, open_study
from crossrec_core.work.errors import InputError


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command named, the words are the dashboard's."""
        named = args and args[0] in (*self.commands, "-h", "--help", "--version")
        return super().parse_args(ctx, args if named else ["dashboard", *args])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """A user's mistake is one line."""
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(" ".join(error.format_message().split())) from None
        except InputError as error:
            raise click.ClickException(plain(error)) from None
        except MemoryError:
            raise click.ClickException("Out of memory. Keep fewer domains (--domain), or use --jobs 1.") from None


@click.command()
@click.argument("log", nargs=-1, type=options.FILE)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=int, help="[default: the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@options.together(*options.STUDY.values())
def dashboard(log: tuple[Path, ...], host: str, port: int | None, no_browser: bool, **typed: Any) -> None:
    """Open the dashboard, on the demo if no log is named."""
    from crossrec_core.cli.launch import launch

    typed, study = given(typed), None
    if log and not log[0].suffix and not log[0].exists():
        raise InputError(f'"{log[0]}" is no file, and none of the commands {", ".join(main.commands)}.')
    if log:
        study = open_study(log, typed)
    elif typed.keys() - {"seed", "embedding", "jobs", "scheduler"}:
        raise InputError("Options on how to read a log need a log. Name one, or leave them out for the demo.")
    elif typed:
        from crossrec_core.study.study import Study

        study = Study.demo(**typed)
    launch(study, host=host, port=port, browser=not no_browser)


@click.group(
    cls=_Commands, commands=[dashboard, *commands.ALL], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="crossrec")
def main() -> None:
    """Which domains to combine for recommendations, and how sure that is.

    LOG is one or more files, a known data set's folder, or one saved study. With no command, crossrec opens the
    dashboard; with no log, on a generated demo.
    """
