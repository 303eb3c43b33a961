"""`symgeo verify`: the verdicts of claim files."""

from pathlib import Path

import click

from symgeo.cli import claim_options as options


@click.command()
@options.paths
@options.only
@options.timeout
@options.seed
@options.jobs
@options.as_json
def verify(
    paths: tuple[Path, ...], only: tuple[str, ...], timeout: float, seed: int, jobs: int | None, as_json: bool
) -> int:
    """Decide the claims in TOML or Python files and folders, or the bundled proofs."""
    from symgeo.running import outcomes, runner

    document = options.read(paths)
    claims = document.select(only)
    verdicts = runner.run(document, claims, timeout=timeout, seed=seed, jobs=jobs, progress="verifying")
    if as_json:
        options.print_json({"claims": [outcomes.record(claim, verdicts) for claim in claims]})
    else:
        for claim in claims:
            click.echo(outcomes.entry(claim, verdicts))
        click.echo(outcomes.summary([verdicts[claim] for claim in claims]))
    return 0 if all(verdicts[claim].ok for claim in claims) else 1
