"""`symgeo audit`: mutation testing of claims."""

from collections import Counter
from pathlib import Path

import click

from symgeo.cli import claim_options as options


@click.command()
@options.paths
@options.only
@click.option(
    "--mutants", type=click.IntRange(1), default=6, show_default=True, metavar="N", help="The most for each claim."
)
@click.option(
    "--timeout",
    type=float,
    default=2,
    show_default=True,
    metavar="SECONDS",
    help="CPU time for each mutant, raised for those of a slow claim.",
)
@options.seed
@options.jobs
@options.store
@options.fresh
@options.replay
@options.no_solver
@options.as_json
def audit(
    paths: tuple[Path, ...],
    only: tuple[str, ...],
    mutants: int,
    timeout: float,
    seed: int,
    jobs: int | None,
    store: Path | None,
    fresh: bool,
    replay: bool,
    no_solver: bool,
    as_json: bool,
) -> int:
    """Change a sign, a constant or a hypothesis of each claim, and list the mutants that are still accepted."""
    from symgeo.running import outcomes, runner
    from symgeo.running.audit import audit as audited

    document, kept = options.read(paths, store, fresh, replay)
    claims = document.select(only)
    runner.check_options(timeout, seed, jobs)
    limit = max(timeout, runner.TIMEOUT)
    verdicts = options.decided(
        document, claims, as_json=as_json, timeout=limit, seed=seed, jobs=jobs, store=kept, solver=not no_solver
    )
    findings = audited(claims, verdicts, most=mutants, timeout=timeout, seed=seed, jobs=jobs, store=kept)
    everything = [finding for claim in claims for finding in findings[claim]]
    counts = Counter(finding.status for finding in everything)
    totals = {status: counts[status] for status in ("killed", "still true", "still false", "unexplained")}
    unmet = [claim for claim in claims if not verdicts[claim].ok]
    if as_json:
        records = [verdicts[c].record() | {"mutants": [finding.record() for finding in findings[c]]} for c in claims]
        options.print_json({"claims": records, "totals": totals})
    else:
        for claim in claims:
            if claim in unmet:
                click.echo(outcomes.entry(claim, verdicts))
            elif not findings[claim]:
                click.echo(f"no mutants   {claim.id}")
            for finding in findings[claim]:
                if finding.status != "killed":
                    click.echo(f"{finding.status:11}  {claim.id}: {finding.mutant.change} ({finding.verdict.outcome})")
        undecided = sum(finding.verdict.outcome == "undecided" for finding in everything)
        listed = ", ".join(f"{count} {status}" for status, count in totals.items() if count or status != "still false")
        click.echo(
            f"{len(everything)} mutants: {listed}" + f"; {undecided} of the killed are undecided" * bool(undecided)
        )
    return 1 if unmet or counts["unexplained"] else 0
