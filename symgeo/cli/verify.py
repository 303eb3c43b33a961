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
@options.store
@options.fresh
@options.replay
@options.no_solver
@options.as_json
@options.explain
def verify(
    paths: tuple[Path, ...],
    only: tuple[str, ...],
    timeout: float,
    seed: int,
    jobs: int | None,
    store: Path | None,
    fresh: bool,
    replay: bool,
    no_solver: bool,
    as_json: bool,
    explain: bool,
) -> int:
    """Decide the claims in TOML or Python files and folders, or the bundled proofs."""
    from symgeo.running import outcomes

    document, kept = options.read(paths, store, fresh, replay)
    claims = document.select(only)
    verdicts = options.decided(
        document, claims, as_json=as_json, timeout=timeout, seed=seed, jobs=jobs, store=kept, solver=not no_solver
    )
    options.print_verdicts(claims, verdicts, as_json, explain)
    if not as_json:
        click.echo(outcomes.summary([verdicts[claim] for claim in claims]))
    return 0 if all(verdicts[claim].ok for claim in claims) else 1
