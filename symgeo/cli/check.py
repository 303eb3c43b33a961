"""`symgeo check`: one statement from the command line."""

import click

from symgeo.cli import claim_options as options
from symgeo.errors import InputError


@click.command(cls=options.FormulaCommand)
@click.argument("statement")
@click.option("--where", multiple=True, metavar="CONDITION", help="A condition, such as '0 < p < 1'. Repeatable.")
@click.option("--integer", multiple=True, metavar="NAME", help="A variable that is an integer. Repeatable.")
@click.option(
    "--expect",
    type=click.Choice(["holds", "proved", "refuted"]),
    default="holds",
    show_default=True,
    help="The outcome that gives exit status 0; holds is proved or supported.",
)
@click.option("--latex", is_flag=True, help="The statement and the conditions are LaTeX.")
@options.timeout
@options.seed
@options.no_solver
@options.as_json
@options.explain
def check(
    statement: str,
    where: tuple[str, ...],
    integer: tuple[str, ...],
    expect: str,
    latex: bool,
    timeout: float,
    seed: int,
    no_solver: bool,
    as_json: bool,
    explain: bool,
) -> int:
    """Prove or refute one statement, such as 'log(x) <= x - 1'."""
    from symgeo.running import outcomes, runner

    if latex:
        from symgeo.syntax.latex_reading.formula import from_latex

        statement, where = from_latex(statement), tuple(map(from_latex, where))
    elif any("\\" in text for text in (statement, *where)):
        raise InputError("this looks like LaTeX; add --latex")
    names = [name for listed in integer for name in listed.split(",")]
    verdict = runner.check(
        statement, where=where, integer=names, expect=expect, timeout=timeout, seed=seed, solver=not no_solver
    )
    if as_json:
        options.print_json(options.record(verdict, explain))
    else:
        lines = [verdict.outcome, *outcomes.grounds(verdict), *outcomes.reading(verdict.claim)]
        click.echo("\n  ".join([*lines, *(options.argument(verdict) if explain else ())]))
    return 0 if verdict.ok else 1
