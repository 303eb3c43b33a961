"""`symgeo table`."""

import click

from symgeo.report.tables import FORMATS


@click.command()
@click.option("--alpha", required=True, metavar="LIST", help="Decimals, fractions and ranges: 1e-6,2/3,0.1:0.9:0.1.")
@click.option("--digits", type=int, default=15, metavar="N", show_default=True, help="Significant digits.")
@click.option("--engine", type=click.Choice(["arb", "mpmath"]), default="arb", show_default=True, help="Arb certifies.")
@click.option("--format", "style", type=click.Choice(list(FORMATS)), default="text", show_default=True)
def table(alpha: str, digits: int, engine: str, style: str) -> int:
    """Tabulate the phase boundaries of epsilon-PCA.

    For each aspect ratio alpha in (0, 1): the Marchenko-Pastur edges, the floors epsilon_star and epsilon_upper
    between which rank 0 is best, and the fraction r_star kept just below epsilon_star. Values are correctly rounded.
    """
    from symgeo.numerics.ratios import aspect_ratios

    alphas = aspect_ratios(alpha)

    from tqdm import tqdm

    from symgeo.numerics.thresholds import threshold_table

    layout = "{l_bar}{bar}| {n:.0f}/{total} rows [{elapsed}<{remaining}]"
    with tqdm(total=len(alphas), bar_format=layout, delay=0.5, mininterval=0.25, miniters=0, leave=False) as bar:
        rows = threshold_table(alphas, digits=digits, engine=engine, progress=lambda done: bar.update(done - bar.n))
    click.echo(FORMATS[style](rows), nl=False)
    return 0
