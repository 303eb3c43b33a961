"""`symgeo referee`: check a paper from its source."""

import sys
from pathlib import Path

import click

from symgeo.cli import claim_options as options
from symgeo.errors import InputError
from symgeo.files import replacing

_PATH = click.Path(path_type=Path)
PAGE, CLAIMS = "referee.html", "referee_claims.toml"


@click.command()
@click.argument("document", type=_PATH)
@click.option("--out", type=_PATH, metavar="DIR", help=f"Write {PAGE} and {CLAIMS} there.")
@click.option("--notes", type=_PATH, metavar="FILE", help="Conditions and declarations, one a line.")
@click.option("--allow", type=_PATH, multiple=True, metavar="DIR", help="Let the document input from here. Repeatable.")
@click.option("--all", "everything", is_flag=True, help="List every link, and not only errors and queries.")
@click.option("--timeout", type=float, default=3, show_default=True, metavar="SECONDS", help="CPU time for each claim.")
@click.option("--store", type=_PATH, metavar="DIR", help="Where certificates are kept.  [default: .symgeo beside it]")
@options.fresh
@options.jobs
@options.as_json
def referee(
    document: Path,
    out: Path | None,
    notes: Path | None,
    allow: tuple[Path, ...],
    everything: bool,
    timeout: float,
    store: Path | None,
    fresh: bool,
    jobs: int | None,
    as_json: bool,
) -> int:
    """Check each step of a LaTeX or Markdown paper. Exits with 1 if it finds an error."""
    from symgeo.refereeing import export, page, review, terminal
    from symgeo.running.store import FOLDER

    folder = store or document.parent / FOLDER
    prover = review.new_prover(store=folder, fresh=fresh, timeout=timeout, jobs=jobs)
    options.status("reading")
    context, warnings = review.read_document(document, notes=notes, allow=allow)
    for warning in warnings:
        click.echo(warning, err=True)
    if out:
        _make_folder(out)
    with click.progressbar(
        length=len(context.links), label="checking", show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        links = review.judge_links(context, prover, settled=bar.update)
    if as_json:
        options.print_json({"links": [link.record() for link in links]})
    else:
        click.echo("\n".join(terminal.lines(links, everything=everything)))
    if out:
        _write(out / PAGE, page.html_page(document.name, links, warnings))
        if claims := export.claim_file(links):
            _write(out / CLAIMS, claims)
    return 1 if any(link.status == "error" for link in links) else 0


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None


def _write(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
    click.echo(f"wrote {path}", err=True)
