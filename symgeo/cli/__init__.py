"""The `symgeo` command. Each subcommand imports its heavy libraries only when it runs."""

import atexit
import gc
import os
import sys
from importlib import import_module

import click

from symgeo import __version__
from symgeo.errors import InputError

_COMMANDS = ["check", "closed-form", "verify", "report", "audit", "referee", "table", "simulate", "rank"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        return getattr(import_module(f"symgeo.cli.{name}"), name) if cmd_name in _COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="symgeo")
def symgeo() -> None:
    """Machine-check the mathematics of learning theory."""


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status: 0, 1 for an unmet expectation, 2 for bad input."""
    # Imports and claims make millions of objects and hardly any cycle, so the collector would scan them in vain.
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)
    try:
        status = symgeo.main(arguments, prog_name="symgeo", standalone_mode=False) or 0
        sys.stdout.flush()
        return status
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return 2
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        print("symgeo: error:", " ".join(message.splitlines()), file=sys.stderr)
        return 2
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"symgeo: error: {place}{error.strerror or error}", file=sys.stderr)
        _drop_unwritten_output()
        return 2
    except (click.Abort, KeyboardInterrupt):
        return 130


def _drop_unwritten_output() -> None:
    """Python would try to write it again on exit, and print a second error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
