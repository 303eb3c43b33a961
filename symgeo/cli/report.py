"""`symgeo report`: verifies, and then typesets."""

import shutil
from pathlib import Path

import click

from symgeo.cli import claim_options as options


@click.command()
@options.paths
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="reports",
    show_default=True,
    metavar="DIR",
    help="Where to write.",
)
@click.option("--no-pdf", is_flag=True, help="Do not run latexmk.")
@options.timeout
@options.seed
@options.jobs
@options.store
@options.fresh
@options.replay
@options.no_solver
def report(
    paths: tuple[Path, ...],
    out: Path,
    no_pdf: bool,
    timeout: float,
    seed: int,
    jobs: int | None,
    store: Path | None,
    fresh: bool,
    replay: bool,
    no_solver: bool,
) -> int:
    """Verify claim files, or the bundled proofs, and typeset them as LaTeX, PDF and HTML."""
    from symgeo.report.writing import check_destination, write_report
    from symgeo.running import outcomes

    document, kept = options.read(paths, store, fresh, replay)
    pdf = not no_pdf and shutil.which("latexmk") is not None
    check_destination(out, pdf=pdf)
    verdicts = options.decided(
        document, document.claims, timeout=timeout, seed=seed, jobs=jobs, store=kept, solver=not no_solver
    )
    unmet = [claim for claim in document.claims if not verdicts[claim].ok]
    for claim in unmet:
        click.echo(outcomes.entry(claim, verdicts))
    click.echo(outcomes.summary([verdicts[claim] for claim in document.claims]))
    options.status("typesetting")
    write_report(document, verdicts, out, pdf=pdf)
    for suffix in ["html", "tex", "pdf"][: 2 + pdf]:
        click.echo(f"wrote {out / 'report'}.{suffix}")
    if not pdf and not no_pdf:
        click.echo("no PDF was built, because latexmk is not installed")
    return 1 if unmet else 0
