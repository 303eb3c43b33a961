"""Checks a certificate that some lines have no common real solution.

A refutation is `(steps, ending)`. Lines are named by their places, and each step appends one:

    ("sum", ((weight, ((line, power), ...)), ...))   a polynomial in earlier lines
    ("quotient", line, factor)                       an exact quotient
    ("meet", line, other)                            what two lines say of one polynomial
    ("walls", line, walls, degree)                   the line, with the signs that its coefficients show in the walls

Farkas multipliers, products of facts and sums of squares are all of the first kind. The ending is one of

    ("absurd", line)                                 the line is a constant of the wrong sign, or has no sign left
    ("cases", line, ((relation, refutation), ...))   each case appends the line with that relation to 0
    ("cells", lines, equations, free)                root isolation: see `cells`
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from flint import fmpq_mpoly_ctx

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.linear import SIGNS
from symgeo.kernel.polynomials.cells import check_cells
from symgeo.kernel.polynomials.lines import Line, meet, quotient, summed
from symgeo.kernel.polynomials.walls import by_walls

Pairs: TypeAlias = tuple[tuple[int, int], ...]
Step: TypeAlias = (
    tuple[Literal["sum"], tuple[tuple[Fraction, Pairs], ...]]
    | tuple[Literal["quotient", "meet"], int, int]
    | tuple[Literal["walls"], int, tuple[int, ...], int]
)
Absurd: TypeAlias = tuple[Literal["absurd"], int]
Cells: TypeAlias = tuple[Literal["cells"], tuple[int, ...], Pairs, tuple[int, ...]]


class Cases(NamedTuple):
    kind: Literal["cases"]
    line: int
    cases: "tuple[tuple[str, Refutation], ...]"


class Refutation(NamedTuple):
    steps: tuple[Step, ...]
    ending: Absurd | Cells | Cases


def _derived(ring: fmpq_mpoly_ctx, lines: list[Line], step: Step) -> Line:
    match step:
        case ("sum", monomials):
            return summed(ring, [(weight, [(lines[i], n) for i, n in powers]) for weight, powers in monomials])
        case ("quotient", product, factor):
            return quotient(lines[product], lines[factor])
        case ("meet", first, second):
            return meet(lines[first], lines[second])
        case ("walls", place, walls, degree):
            return by_walls(lines[place], [lines[wall] for wall in walls], degree)
    raise Rejected("no such step")


def check_refutation(ring: fmpq_mpoly_ctx, given: Sequence[Line], refutation: Refutation) -> None:
    """Raises `Rejected` unless the refutation shows that no real point satisfies all the lines."""
    pending = [(list(given), refutation)]
    while pending:
        lines, (steps, ending) = pending.pop()
        for step in steps:
            lines.append(_derived(ring, lines, step))
        match ending:
            case ("absurd", place):
                require(lines[place].is_absurd, "the identity gives no contradiction")
            case ("cases", place, cases):
                line = lines[place]
                require(line.signs <= {s for relation, _ in cases for s in SIGNS[relation]}, "a case is missing")
                pending += [([*lines, Line(line.poly, SIGNS[relation])], inner) for relation, inner in cases]
            case ("cells", places, equations, free):
                check_cells([lines[i] for i in places], [(lines[i], unknown) for i, unknown in equations], free)
            case _:
                raise Rejected("no such ending")
