"""Integrals over an abstract measure."""

from symgeo.syntax.formula.reader import Reader, reads
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import latex, writes_latex
from symgeo.syntax.text import ATOM, LOOSEST, PRODUCT, RELATION, SUM, Written, text, text_list, writes_text
from symgeo.terms import Term, num, unfold
from symgeo.terms.measures import explicit

_METHODS = {"integral": "integral_over", "everywhere": "is_everywhere"}


@reads("method")
def _over_measure(reader: Reader, node: Node) -> Term:
    measure = reader.read(node.parts[0])
    if len(node.parts) != 3:
        node.fail(f"{node.text} takes a formula and a variable")
    point = reader.variable(node.parts[2])
    return Term(_METHODS[node.text], (reader.binding(point).read(node.parts[1]), point, measure))


@reads("Measure()")
def _explicit(reader: Reader, node: Node) -> Term:
    listed = node.parts[0].parts if len(node.parts) == 1 and node.parts[0].text == "{}" else ()
    if listed and [part.kind == ":" for part in listed] == [False, True, False] * (len(listed) // 3):
        points, masses = ([unfold(term) for term in reader.each(listed[start::3])] for start in (0, 2))
        are_rational = all(term.op == "num" for term in (*points, *masses))
        if are_rational and all(mass.data > 0 for mass in masses) and len(set(points)) == len(points):
            return explicit({point.data: mass.data for point, mass in zip(points, masses, strict=True)})
    return node.fail(
        "an explicit measure maps rational points to positive rational masses, as in Measure({0: 1, 1: 1/2})"
    )


@writes_text("measure_atoms")
def _explicit_text(term: Term) -> Written:
    return "Measure({" + ", ".join(f"{point}: {mass}" for point, mass in term.data) + "})", ATOM


@writes_text(*_METHODS.values())
def _over_measure_text(term: Term) -> Written:
    method = "integral" if term.op == "integral_over" else "everywhere"
    return f"{text(term.args[2], ATOM)}.{method}({text_list(term.args[:2])})", ATOM


@writes_latex("measure_atoms")
def _explicit_latex(term: Term) -> Written:
    weights = ["" if mass == 1 else latex(num(mass), PRODUCT) + r"\," for _, mass in term.data]
    atoms = [rf"{weight}\delta_{{{point}}}" for weight, (point, _) in zip(weights, term.data, strict=True)]
    return " + ".join(atoms), SUM if len(atoms) > 1 else PRODUCT


@writes_latex("integral_over")
def _integral_latex(term: Term) -> Written:
    body, point, measure = term.args
    return rf"\int {latex(body, PRODUCT)}\,\mathrm{{d}}{latex(measure, ATOM)}({latex(point, ATOM)})", PRODUCT


@writes_latex("is_everywhere")
def _everywhere_latex(term: Term) -> Written:
    places = []
    while term.op == "is_everywhere":
        term, point, measure = term.args
        places.append(rf"{latex(point, ATOM)} \in \Omega_{{{latex(measure)}}}")
    return rf"{latex(term, RELATION)} \quad\text{{for all }} {', '.join(places)}", LOOSEST
