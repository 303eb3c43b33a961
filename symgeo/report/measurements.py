"""An experiment's measured values beside the predicted ones."""

from collections.abc import Iterator

from symgeo.claims.verdict import Comparison, Verdict
from symgeo.report.blocks import Block
from symgeo.report.prose import Prose, formulas, words
from symgeo.syntax.latex import RELATION_SIGNS, latex
from symgeo.syntax.latex_names import name_latex
from symgeo.terms import conjuncts

_MOST_ROWS = 24
_ROUNDING = 1e-12
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _number(value: float, digits: int = 4) -> str:
    """Rounded far enough to be the same on every machine."""
    if 0 < abs(value) < _ROUNDING:
        return r"\approx 0"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if not exponent:
        return mantissa
    return (rf"{mantissa} \times " if mantissa != "1" else "") + f"10^{{{int(exponent)}}}"


def measurements(verdict: Verdict) -> Iterator[Block]:
    rows = verdict.measurements[:_MOST_ROWS]
    if not rows or verdict.claim.experiment is None:
        return
    given = {name for point in verdict.claim.experiment.at for name in point}
    varied = [name for name in rows[0].point if name in given] or [
        name for name in rows[0].point if len({row.point.get(name) for row in rows}) > 1
    ]
    headings = [
        *(formulas([name_latex(name)]) for name in varied),
        *map(words, ("Quantity", "Measured", "Predicted", "Tolerance")),
    ]
    yield Block("grid", [], cells=[headings, *(_row(verdict, row, varied) for row in rows)])
    if len(verdict.measurements) > len(rows):
        yield Block("note", words(f"These are the first {len(rows)} comparisons."))


def _row(verdict: Verdict, row: Comparison, varied: list[str]) -> list[Prose]:
    relation = conjuncts(verdict.claim.statement)[row.relation]
    names = verdict.claim.experiment.measured if verdict.claim.experiment else ()
    quantity, sign, measured, predicted = relation.args[0], relation.op, row.left, row.right
    if not any(symbol.data in names for symbol in quantity.free):
        quantity, sign, measured, predicted = relation.args[1], _REVERSED.get(sign, sign), row.right, row.left
    bound = "" if sign == "==" else f"{RELATION_SIGNS[sign]} "
    numbers = [_number(measured), bound + _number(predicted), _number(row.tolerance, 1)]
    point = [_number(row.point[name]) if name in row.point else "-" for name in varied]
    return [formulas([each]) for each in (*point, latex(quantity), *numbers)]
