"""What the commands that decide claims share."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from symgeo.claims.document import Document

paths = click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
only = click.option("--only", multiple=True, metavar="ID", help="Only this claim; * is a wildcard. Repeatable.")
timeout = click.option(
    "--timeout", type=float, default=20, show_default=True, metavar="SECONDS", help="Time limit for each claim."
)
seed = click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="Seed of all random choices.")
jobs = click.option("--jobs", type=int, metavar="N", help="Worker processes.  [default: one a processor, at most 8]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def read(paths: Sequence[Path]) -> Document:
    from symgeo.claims.loading import load, load_bundled

    return load(paths) if paths else load_bundled()


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2))


def status(activity: str) -> None:
    """Tell a person at a terminal what is taking the time."""
    if sys.stderr.isatty():
        click.echo(f"{activity}...", err=True)
