"""`symgeo table`."""

from functools import partial

import click

from symgeo.report.tables import FORMATS


@click.command()
@click.option("--alpha", required=True, metavar="LIST", help="Decimals, fractions and ranges: 1e-6,2/3,0.1:0.9:0.1.")
@click.option("--cutoff", metavar="LIST", help="Tabulate the integrals r, I_-1 and I_log above these cutoffs instead.")
@click.option("--digits", type=int, default=15, metavar="N", show_default=True, help="Significant digits.")
@click.option("--engine", type=click.Choice(["arb", "mpmath"]), default="arb", show_default=True, help="Arb certifies.")
@click.option("--format", "style", type=click.Choice(list(FORMATS)), default="text", show_default=True)
def table(alpha: str, cutoff: str | None, digits: int, engine: str, style: str) -> int:
    """Tabulate the phase boundaries of epsilon-PCA, or the Marchenko-Pastur integrals.

    For each aspect ratio alpha in (0, 1): the Marchenko-Pastur edges, the floors epsilon_star and epsilon_upper
    between which rank 0 is best, and the fraction r_star kept just below epsilon_star. Values are correctly rounded.
    """
    from symgeo.numerics.ratios import aspect_ratio, exact_list

    alphas = exact_list("alpha", alpha, aspect_ratio)
    cutoffs = None if cutoff is None else exact_list("cutoff", cutoff)

    from tqdm import tqdm

    from symgeo.numerics.tail_table import tail_table
    from symgeo.numerics.thresholds import threshold_table

    tabulate = partial(threshold_table, alphas) if cutoffs is None else partial(tail_table, alphas, cutoffs)
    total = len(alphas) if cutoffs is None else len(alphas) * len(cutoffs)
    layout = "{l_bar}{bar}| {n:.0f}/{total} rows [{elapsed}<{remaining}]"
    with tqdm(total=total, bar_format=layout, delay=0.5, miniters=0, leave=False, disable=None) as bar:
        rows = tabulate(digits=digits, engine=engine, progress=lambda done: bar.update(done - bar.n))
    click.echo(FORMATS[style](rows), nl=False)
    return 0
