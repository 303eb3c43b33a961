"""`symgeo simulate`."""

import json
import math
import re
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symgeo.errors import InputError
from symgeo.report.tables import as_text

if TYPE_CHECKING:
    from symgeo.simulation.epsilon_pca import Simulation

_CURVES = ("ge", "ge_stderr", "model_error", "data_bias", "variance")
_MOST_PRINTED_RANKS = 128
_MOST_SPECTRUM_BYTES = 10**6


@click.command()
@click.option("--dim", type=int, required=True, metavar="N", help="Dimension of the data.")
@click.option("--samples", type=int, required=True, metavar="D", help="Samples in each data set.")
@click.option("--epsilon", required=True, metavar="E", help="The noise floor, such as 0.5 or 1/2.")
@click.option("--trials", type=int, default=800, show_default=True, metavar="M", help="Data sets to average over.")
@click.option("--spikes", metavar="LIST", help="True eigenvalues above 1, such as 25,16,9. The others are 1.")
@click.option(
    "--spectrum",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file of all N true eigenvalues, one on each line.",
)
@click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="Fixes every number.")
@click.option("--jobs", type=int, default=1, show_default=True, metavar="N", help="Worker processes.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option("--plot", type=click.Path(path_type=Path), metavar="FILE", help="Save a plot: .pdf, .png or .svg.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def simulate(
    dim: int,
    samples: int,
    epsilon: str,
    trials: int,
    spikes: str | None,
    spectrum: Path | None,
    seed: int,
    jobs: int,
    scheduler: str | None,
    plot: Path | None,
    as_json: bool,
) -> int:
    """Simulate the error of epsilon-PCA at every rank.

    The data are Gaussian, with the identity as their covariance unless --spikes or --spectrum is given.
    """
    floor = _number(epsilon, "--epsilon")
    strengths = [] if spikes is None else [_number(item, "--spikes") for item in spikes.split(",")]
    truth = None if spectrum is None else _read_spectrum(spectrum)

    from tqdm import tqdm

    from symgeo.simulation import epsilon_pca

    if plot is not None:
        from symgeo.plots import error_figure, style

        style.check_destination(plot)
    with tqdm(total=trials, unit=" trials", delay=0.5, mininterval=0.25, leave=False, disable=None) as bar:
        result = epsilon_pca.simulate(
            dim,
            samples,
            floor,
            trials=trials,
            spikes=strengths,
            spectrum=truth,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=lambda done: bar.update(done - bar.n),
        )
    click.echo(_json(result, seed) if as_json else _text(result))
    if plot is not None:
        style.save(error_figure(result), plot)
    return 0


def _number(text: str, place: str) -> float:
    try:
        return float(Fraction(text)) if re.fullmatch(r"\s*\d+/\d+\s*", text) else float(text)
    except (ValueError, ArithmeticError):
        raise InputError(f"{place}: expected one number, such as 0.5 or 1/2, not {text.strip()[:40]!r}") from None


def _read_spectrum(path: Path) -> list[float]:
    if path.stat().st_size > _MOST_SPECTRUM_BYTES:
        raise InputError(f"{path}: a spectrum file has at most {_MOST_SPECTRUM_BYTES:,} bytes")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot read {path} as UTF-8 text: {error}") from error
    return [_number(line, f"{path}, line {number}") for number, line in enumerate(lines, start=1) if line.strip()]


def _json(result: "Simulation", seed: int) -> str:
    record: dict[str, Any] = {name: getattr(result, name) for name in ("dim", "samples", "epsilon", "trials")}
    record["seed"] = seed
    record |= {name: getattr(result, name) for name in ("best_rank", "predicted_rank", "phase", "infinite_from_rank")}
    for name in *_CURVES, "eigenvalues", "variances":
        record[name] = list(map(_finite, getattr(result, name).tolist()))
    record["spikes"] = [{name: _finite(value) for name, value in asdict(spike).items()} for spike in result.spikes]
    limit = asdict(result.limit)
    limit |= {name: list(map(_finite, limit[name].tolist())) for name in ("ge", "eigenvalues", "variances")}
    record["limit"] = limit | {"cutoff": _finite(result.limit.cutoff)}
    return json.dumps(record, allow_nan=False)


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _text(result: "Simulation") -> str:
    step = math.ceil(result.dim / _MOST_PRINTED_RANKS)
    ranks = sorted({*range(0, result.dim, step), result.best_rank, result.dim})
    columns = {name: getattr(result, name) for name in _CURVES} | {"predicted_ge": result.limit.ge}
    if result.phase is None:
        directions = {
            "eigenvalue": result.eigenvalues,
            "predicted_eigenvalue": result.limit.eigenvalues,
            "true_variance": result.variances,
            "predicted_variance": result.limit.variances,
        }
        # Rank k adds direction k, and rank 0 none.
        columns |= {name: [math.nan, *values] for name, values in directions.items()}
    rows = [{"rank": str(rank)} | {name: _shown(column[rank]) for name, column in columns.items()} for rank in ranks]
    parts = [as_text(rows)]
    if result.spikes:
        parts.append(as_text([{name: _shown(value) for name, value in asdict(s).items()} for s in result.spikes]))
    notes = [f"Errors are in nats; N = {result.dim}, D = {result.samples}, epsilon = {result.epsilon:g}."]
    if step > 1:
        notes.append(f"The table has one rank in {step}; --json has all of them.")
    return "\n".join([*parts, *notes, *_conclusions(result)])


def _conclusions(result: "Simulation") -> list[str]:
    from symgeo.numerics.epsilon_pca import full_rank_error

    lines = [f"Best rank: {result.best_rank}, with a mean error of {_shown(result.ge[result.best_rank])}."]
    lines.append(f"Predicted rank: {result.limit.best_rank:.3f} ({result.limit.phase} phase).")
    if result.phase is None:
        lines.append(f"Keeping the eigenvalues above epsilon gives a mean rank of {result.predicted_rank:.3f}.")
        lines.append("The components are those of the rotated model, whose data bias can be negative.")
    lines.append(_beside_gavish_donoho(result))
    if result.infinite_from_rank is not None:
        lines.append(f"The expected error is infinite from rank {result.infinite_from_rank}, since D <= N + 1.")
    elif result.phase is not None:
        lines.append(f"Exact expected error at full rank: {_shown(full_rank_error(result.dim, result.samples))}.")
    for rank, (error, stderr) in enumerate(zip(result.ge, result.ge_stderr, strict=True)):
        if math.isfinite(error) and math.isinf(stderr):
            lines.append(f"At rank {rank} the error has infinite variance, so its sample mean is unreliable.")
    return lines


def _beside_gavish_donoho(result: "Simulation") -> str:
    limit = result.limit
    rank = int((result.eigenvalues > limit.gavish_donoho).sum())
    ours = f"The best cutoff is {limit.cutoff:.4g}" if math.isfinite(limit.cutoff) else "No cutoff beats rank 0"
    return (
        f"{ours}. Gavish and Donoho's, made for squared error, is {limit.gavish_donoho:.4g}: "
        f"rank {rank}, with a mean error of {_shown(result.ge[rank])}."
    )


def _shown(value: float) -> str:
    return "infinite" if math.isinf(value) else "-" if math.isnan(value) else f"{value:.6g}"
