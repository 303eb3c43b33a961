"""`symgeo closed-form`: the value of an expression, with its proof."""

import click

from symgeo.cli import claim_options as options


@click.command("closed-form", cls=options.FormulaCommand)
@click.argument("expression")
@click.option("--where", multiple=True, metavar="CONDITION", help="A condition, such as 'a > 0'. Repeatable.")
@click.option("--integer", multiple=True, metavar="NAME", help="A variable that is an integer. Repeatable.")
@options.timeout
@options.seed
@options.as_json
def closed_form(
    expression: str, where: tuple[str, ...], integer: tuple[str, ...], timeout: float, seed: int, as_json: bool
) -> int:
    """Evaluate and simplify an expression, such as 'integrate(exp(-x^2), (x, 0, oo))', and prove the result."""
    from symgeo.deriving.closed_form import closed_form as derived
    from symgeo.running import outcomes

    names = [name for listed in integer for name in listed.split(",")]
    result = derived(expression, where=where, integer=names, timeout=timeout, seed=seed)
    verdict = result.verdict
    if as_json:
        options.print_json(result.record())
    elif result.text is None:
        click.echo("\n  ".join(["no closed form", *outcomes.grounds(verdict)]))
    else:
        standing = "proved" if verdict.outcome == "proved" else f"not proved, only {verdict.outcome}"
        steps = [f"= {step['to']}   ({step['why']})" for step in result.record()["steps"]]
        assumed = [f"assumes: {name}" for name in verdict.assumes]
        click.echo("\n  ".join([f"{result.text}\n{standing}", *steps, *assumed]))
    return 0 if verdict.outcome == "proved" else 1
