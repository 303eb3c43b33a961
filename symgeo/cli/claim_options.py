"""What the commands that decide claims share."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from symgeo.claims.claim import Claim
    from symgeo.claims.document import Document
    from symgeo.claims.verdict import Verdict
    from symgeo.running.store import Store

paths = click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
only = click.option("--only", multiple=True, metavar="ID", help="Only this claim; * is a wildcard. Repeatable.")
timeout = click.option(
    "--timeout", type=float, default=20, show_default=True, metavar="SECONDS", help="CPU time for each claim."
)
seed = click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="Seed of all random choices.")
jobs = click.option("--jobs", type=int, metavar="N", help="Worker processes.  [default: one a processor, at most 8]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
store = click.option(
    "--store",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where certificates are kept.  [default: .symgeo beside each claim file]",
)
fresh = click.option("--fresh", is_flag=True, help="Search for every certificate again.")
replay = click.option("--replay", is_flag=True, help="Search for none: a claim without a valid one is undecided.")
explain = click.option("--explain", is_flag=True, help="Show the argument behind each verdict.")
no_solver = click.option("--no-solver", is_flag=True, help="Refuse a verdict that rests on z3's word alone.")


def read(paths: Sequence[Path], store: Path | None, fresh: bool, replay: bool) -> tuple[Document, Store]:
    from symgeo.claims.loading import load, load_bundled
    from symgeo.running.store import open_store

    if fresh and replay:
        raise click.UsageError("--fresh and --replay exclude each other")
    document = load(paths) if paths else load_bundled()
    return document, open_store(document, store, bundled=not paths, fresh=fresh, replay=replay)


def decided(
    document: Document, claims: Sequence[Claim], *, as_json: bool = False, **options: Any
) -> dict[Claim, Verdict]:
    """The verdicts of the claims and their lemmas. Ctrl-C prints those that are finished."""
    from symgeo.running import runner

    try:
        return runner.run(document, claims, progress="verifying", **options)
    except runner.Interrupted as interruption:
        finished = [claim for claim in claims if claim in interruption.verdicts]
        print_verdicts(finished, interruption.verdicts, as_json)
        click.echo(f"interrupted after {len(finished)} of {len(claims)} claims", err=True, nl=False)
        raise


def argument(verdict: Verdict) -> list[str]:
    from symgeo.explaining.explanation import explain as explained

    return repr(explained(verdict)).splitlines()


def record(verdict: Verdict, explain: bool) -> dict[str, Any]:
    return verdict.record() | ({"explanation": argument(verdict)} if explain else {})


def print_verdicts(
    claims: Sequence[Claim], verdicts: Mapping[Claim, Verdict], as_json: bool, explain: bool = False
) -> None:
    from symgeo.running import outcomes

    if as_json:
        print_json({"claims": [record(verdicts[claim], explain) for claim in claims]})
    else:
        for claim in claims:
            click.echo(
                "\n      ".join([outcomes.entry(claim, verdicts), *(argument(verdicts[claim]) if explain else ())])
            )


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2))


def status(activity: str) -> None:
    """Tell a person at a terminal what is taking the time."""
    if sys.stderr.isatty():
        click.echo(f"{activity}...", err=True)


class FormulaCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Let a formula start with a minus sign: it has an operator or a bracket, and an option's name has none."""
        valued = {name for option in self.params if not getattr(option, "is_flag", True) for name in option.opts}
        for index, word in enumerate(args):
            if word == "--":
                break
            is_value = index > 0 and args[index - 1] in valued
            if not is_value and re.match(r"-(?!-[a-z-]{2,}(=|$)).*[<>=≤≥⩽⩾( +*/^]", word):
                rest = [other for other in args[:index] + args[index + 1 :] if other != "--"]
                return super().parse_args(ctx, [*rest, "--", word])
        return super().parse_args(ctx, args)
