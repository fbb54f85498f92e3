"""The `crossrec` command. Only click is imported up front, so that `--help` answers at once."""

from typing import Any

import click

from crossrec_core.cli import commands
from crossrec_core.cli.console import plain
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


@click.group(cls=_Commands, commands=commands.ALL, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="crossrec")
def main() -> None:
    """Which domains to combine for recommendations, and how sure that is.

    LOG is one or more files, a known data set's folder, or one saved study. With no command, crossrec opens the
    dashboard; with no log, on a generated demo.
    """
