"""The syntax of measures. What the terms mean is laid down in `symgeo.kernel.rules.measure_ranges`."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from symgeo.terms import Term, num, subterms

OPS = frozenset({"measure", "measure_atoms", "integral_over", "is_everywhere", "is_finite", "is_point"})


def explicit(masses: dict[Fraction, Fraction]) -> Term:
    return Term("measure_atoms", (), tuple(masses.items()))


def from_sympy(expression: Any, convert: Callable[[Any], Term]) -> Term | None:
    from symgeo.syntax.measure_objects import Everywhere, Finite, IntegralOver, Measure

    op = {IntegralOver: "integral_over", Everywhere: "is_everywhere", Finite: "is_finite"}.get(type(expression))
    if op:
        return Term(op, tuple(map(convert, expression.args)))
    if not isinstance(expression, Measure):
        return None
    (description,) = expression.args
    if hasattr(description, "name"):
        return Term("measure", (), description.name)
    return explicit({convert(point).data: convert(mass).data for point, mass in description})


def to_sympy(term: Term, convert: Callable[[Term], Any]) -> Any | None:
    if term.op not in OPS - {"is_point"}:
        return None
    from symgeo.syntax.measure_objects import Everywhere, Finite, IntegralOver, Measure

    if not term.args:
        return Measure(term.data if term.op == "measure" else dict(term.data))
    kind = {"integral_over": IntegralOver, "is_everywhere": Everywhere, "is_finite": Finite}[term.op]
    return kind(*map(convert, term.args))


def text(term: Term, show: Callable[[Term, int], str]) -> tuple[str, int] | None:
    if term.op not in OPS:
        return None
    from symgeo.syntax.text import ATOM, RELATION

    parts = [show(arg, RELATION) for arg in term.args]
    match term.op:
        case "measure_atoms":
            return "Measure({" + ", ".join(f"{point}: {mass}" for point, mass in term.data) + "})", ATOM
        case "integral_over":
            return "{2}.integral({0}, {1})".format(*parts), ATOM
        case "is_everywhere":
            return "{2}.everywhere({0}, {1})".format(*parts), ATOM
        case "is_finite":
            return f"Finite({parts[0]})", ATOM
    return None


def latex(term: Term, show: Callable[[Term, int], str]) -> tuple[str, int] | None:
    from symgeo.syntax.text import ATOM, PRODUCT, RELATION, SUM

    args = term.args
    match term.op:
        case "measure_atoms":
            atoms = [
                (show(num(mass), PRODUCT) + r"\,") * (mass != 1) + rf"\delta_{{{point}}}" for point, mass in term.data
            ]
            return " + ".join(atoms), SUM if len(atoms) > 1 else PRODUCT
        case "integral_over":
            return rf"\int {show(args[0], PRODUCT)}\,\mathrm{{d}}{show(args[2], ATOM)}({show(args[1], ATOM)})", PRODUCT
        case "is_everywhere":
            points = [args[1]]
            while args[0].op == term.op:
                args = args[0].args
                points.insert(0, args[1])
            listed = ", ".join(show(point, ATOM) for point in points)
            return rf"{show(args[0], RELATION)} \quad\text{{for all }} {listed}", RELATION
        case "is_finite":
            return rf"{show(args[0], SUM)} \in \mathbb{{R}}", RELATION
    return None


def implicit_conditions(formulas: list[Term]) -> list[Term]:
    """A variable that is the end of a range over an unknown sequence is a whole number."""
    return [
        Term("integer", (end,))
        for formula in formulas
        for node in subterms(formula, bound=True)
        if node.op in ("summation", "forall") and any(symbol.op == "function" for symbol in node.free)
        for end in node.args[2:]
        if end.op == "var" and end in formula.free
    ]
