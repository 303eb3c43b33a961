"""`symgeo rank`: fit ε-PCA to a table of measurements."""

import json
import math
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symgeo.errors import InputError

if TYPE_CHECKING:
    from symgeo.estimators.summary import Summary
    from symgeo.estimators.tables.reader import Table

_RULES = {"auto": "chosen on held-out rows", "cutoff": "eigenvalues above the floor", "phase": "three-phase rule"}
_LISTED_NOTES = 20


def _epsilon(_context: click.Context, _option: click.Parameter, text: str) -> float | str:
    if text == "auto":
        return text
    try:
        numerator, slash, denominator = text.partition("/")
        value = float(numerator) / (float(denominator) if slash else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not 1e-280 < value < 1e280:
        raise click.BadParameter(f"{text!r} is neither a positive number, such as 0.5, nor auto")
    return value


def _rank(_context: click.Context, _option: click.Parameter, text: str) -> int | str:
    if text not in _RULES and not re.fullmatch(r"\d{1,9}", text):
        raise click.BadParameter(f"{text!r} is neither a whole number from 0 up nor one of {', '.join(_RULES)}")
    return text if text in _RULES else int(text)


def _shrinkage(_context: click.Context, _option: click.Parameter, text: str) -> float | str:
    if text in ("auto", "nonlinear"):
        return text
    if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?", text):
        raise click.BadParameter(f"{text!r} is neither a share from 0 to 1, nor auto or nonlinear")
    return float(text)


def _delimiter(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    text = {"tab": "\t", r"\t": "\t", "space": " "}.get(text or "", text)
    if text is not None and (len(text) != 1 or text in '"\r\n'):
        raise click.BadParameter(f"{text!r} is not a single character, tab or space")
    return text


def _rows(_context: click.Context, _option: click.Parameter, lists: tuple[str, ...]) -> tuple[range, ...]:
    spans = []
    for part in (part for text in lists for part in text.split(",")):
        match = re.fullmatch(r"(\d{1,12})(?:-(\d{1,12}))?", part.strip())
        if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
            raise click.BadParameter(f"{part!r} is not a row number or a range such as 1-3")
        spans.append(span)
    return tuple(spans)


@click.command()
@click.argument("data", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--epsilon", default="auto", callback=_epsilon, metavar="E|auto", help="The floor, a variance.")
@click.option("--rank", "rule", default="auto", callback=_rank, metavar="K|auto|cutoff|phase", help="The rank.")
@click.option("--assume-centered", is_flag=True, help="Take the mean to be zero.")
@click.option("--standardize", is_flag=True, help="Divide each column by its standard deviation.")
@click.option("--shrinkage", default="auto", callback=_shrinkage, metavar="S|auto|nonlinear", help="Of eigenvalues.")
@click.option("--no-shrinkage", is_flag=True, help="Never shrink the kept eigenvalues.")
@click.option("--plot", type=click.Path(path_type=Path), metavar="FILE", help="Draw spectrum and loss: pdf, png, svg.")
@click.option("--save", type=click.Path(path_type=Path), metavar="FILE.npz", help="Write the model as plain arrays.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--header/--no-header", default=None, help="Whether the table starts with a row of names.")
@click.option("--delimiter", callback=_delimiter, metavar="CHAR|tab|space", help="What separates the cells.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark.")
@click.option("--encoding", default="utf-8-sig", metavar="NAME", help="The encoding of a text file, if not UTF-8.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--drop-rows", multiple=True, callback=_rows, metavar="LIST", help="Leave out rows, such as 1-3,40.")
@click.option("--drop-column", "drop_columns", multiple=True, metavar="NAME", help="Leave out a column. Repeatable.")
@click.option("--keep-column", "keep_columns", multiple=True, metavar="NAME", help="Keep an index-like column.")
@click.option("--missing", multiple=True, metavar="CODE", help="What stands for no value, such as -99. Repeatable.")
@click.option("--drop-incomplete", is_flag=True, help="Leave out the samples that have a missing value.")
@click.option("--transpose", is_flag=True, help="Each column of the file is a sample.")
def rank(
    data: Path,
    epsilon: float | str,
    rule: int | str,
    assume_centered: bool,
    standardize: bool,
    shrinkage: float | str,
    no_shrinkage: bool,
    plot: Path | None,
    save: Path | None,
    as_json: bool,
    decimal: str | None,
    **reading: Any,
) -> int:
    """Count the signals in a table, and choose its rank and noise floor.

    DATA is a CSV, TSV, xlsx, parquet or npy file with one sample in each row; text may be compressed. Columns go by
    name or by number, and rows by the number that an editor shows, both from 1.
    """
    from symgeo.estimators.extra import MissingExtraError, needs_data_extra

    _check_destinations(data, plot, save)
    if no_shrinkage and shrinkage != "auto":
        raise InputError("give --shrinkage or --no-shrinkage, not both")
    try:
        from symgeo.estimators.epsilon_pca import EpsilonPCA
        from symgeo.estimators.summary import column_scales, rare_value_notes, save_model, summarise

        with needs_data_extra("symgeo rank"):
            from symgeo.estimators.tables.reader import Options, read_table

        table = read_table(data, Options(decimal={"point": ".", "comma": ",", None: None}[decimal], **reading))
    except MissingExtraError as error:
        raise InputError(str(error)) from None
    if len(table.values) < 3:
        raise InputError(f"{data}: a held-out loss needs at least 3 rows of data, not {len(table.values)}")

    scale = column_scales(table.values, standardize)
    values = table.values / scale if standardize else table.values
    model = EpsilonPCA(epsilon, rule, assume_centered=assume_centered, shrinkage=0 if no_shrinkage else shrinkage)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        summary = summarise(model.fit(values), values)
    notes = table.notes + [str(warning.message) for warning in caught] + summary.notes
    notes += rare_value_notes(table.values, table.columns)
    if save:
        save_model(model, table.columns, scale, save)
    if plot:
        from symgeo.plots import spectrum, style

        style.save(spectrum.spectrum_and_loss(summary), plot)
    click.echo(json.dumps(_record(table, summary, notes), indent=2) if as_json else _text(summary, notes))
    return 0


def _check_destinations(data: Path, plot: Path | None, save: Path | None) -> None:
    if plot:
        from symgeo.plots.style import check_destination

        check_destination(plot)
    if save and save.suffix.lower() != ".npz":
        raise InputError(f"cannot write {save}: the name of a model must end in .npz")
    for path in (plot, save):
        if path and path.resolve() == data.resolve():
            raise InputError(f"cannot write {path}: it is the data file")


def _record(table: "Table", summary: "Summary", notes: list[str]) -> dict[str, object]:
    return {
        "rank": summary.model.n_components_,
        "signals": summary.model.n_signals_,
        "epsilon": summary.model.epsilon_,
        "shrinkage": summary.model.shrinkage_,
        "nonlinear": summary.model.nonlinear_,
        "samples": summary.spectrum.samples,
        "dim": summary.spectrum.dim,
        "held_out_loss": summary.loss,
        "isotropic": summary.anisotropy is None,
        "notes": notes,
        "columns": table.columns,
        "eigenvalues": summary.spectrum.eigenvalues.tolist(),
        "held_out_loss_by_rank": summary.losses.tolist(),
    }


def _text(summary: "Summary", notes: list[str]) -> str:
    model, spectrum = summary.model, summary.spectrum
    lines = [
        ("read", f"{spectrum.samples} rows, {spectrum.dim} column{'s' * (spectrum.dim != 1)}"),
        *(("note", note) for note in notes[:_LISTED_NOTES]),
    ]
    if len(notes) > _LISTED_NOTES:
        lines.append(("note", f"and {len(notes) - _LISTED_NOTES} more notes, which --json lists"))
    floor_rule = "the mean variance" if model.rank == "phase" else _RULES["auto"]
    lines += [
        ("signals", str(model.n_signals_)),
        ("rank", f"{model.n_components_} ({_RULES.get(str(model.rank), 'fixed')})"),
        ("", "signals are the components that stand out from the noise; the rank is how many are kept to predict"),
        ("floor", f"epsilon = {model.epsilon_:.4g} ({floor_rule if model.epsilon == 'auto' else 'fixed'})"),
    ]
    if model.nonlinear_:
        lines.append(("shrinkage", f"nonlinear, about {model.shrinkage_:.0%} of the way to the mean eigenvalue"))
    elif model.shrinkage_:
        lines.append(("shrinkage", f"kept eigenvalues moved {model.shrinkage_:.0%} of the way to the mean eigenvalue"))
    lines.append(("held-out loss", f"{summary.loss:.3f} nats a row ({summary.folds} folds)"))
    if summary.anisotropy:
        lines.append(("theory", f"the isotropic theory does not describe these data: {summary.anisotropy}"))
    else:
        lines.append(
            ("theory", f"the spectrum is consistent with isotropic noise of variance {spectrum.mean_variance:.4g}")
        )
    return "\n".join(f"{label:<15}{text}" for label, text in lines)
