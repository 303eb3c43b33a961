"""Lemmas about spectral, 1- and max-norms at the vectors in sight."""

from collections.abc import Iterator
from itertools import combinations, product

from symgeo.claims.claim import Use, theorem
from symgeo.kernel.goals import Goal
from symgeo.kernel.matrices.shapes import shape
from symgeo.kernel.matrices.words import letters_of
from symgeo.kernel.rules import logic, matrix_signs
from symgeo.strategies.scalar.increasing import SQUARE, on_both_sides
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.vectors.forms import Forms
from symgeo.strategies.vectors.lemmas import Apply, Lemma, Show, as_square, from_few
from symgeo.terms import ONE, Term, call, conjuncts, substitute, subterms, unfold
from symgeo.terms import matrices as make
from symgeo.terms.matrices import inner, norm

_MOST_STRETCHES, _MOST_VECTORS = 6, 5
_CITED = 2.0


def _parts(formulas: list[Term], op: str) -> list[Term]:
    return list(dict.fromkeys(node for formula in formulas for node in subterms(formula) if node.op == op))


def _stretch(term: Term, v: Term) -> Lemma:
    """|A v| <= |A| |v|, from the form that the spectral norm makes semidefinite."""
    image = norm(make.product(term.args[0], v))
    form = call("trace", make.product(Term("matrix_transpose", (v,)), matrix_signs.spectral_bound(term), v))
    bound = call("<=", image, term * norm(v))
    kept = (call(">=", form, 0), call(">=", inner(v, v), 0), call(">=", term, 0))

    def from_form(search: Search, goal: Goal, depth: int) -> Proof:
        def numbers(squared: Goal) -> Proof:
            return from_few(search, squared, depth, lambda fact: fact not in kept and fact.op != "==")

        return on_both_sides(search, goal, SQUARE, image, depth, numbers)

    return Lemma(bound, (Show(kept[0], as_square), Show(kept[1], as_square), Show(bound, from_form)))


def stretches(forms: Forms, formulas: list[Term]) -> list[Lemma]:
    """For each spectral norm, at the vectors whose images share a word with the inner products in sight."""
    terms = _parts(formulas, "spectral_norm")
    traces = _parts([forms.algebra.scalar(formula) for formula in formulas], "trace") if terms else []
    words = [word for trace in traces if shape((word := letters_of(trace.args[0]))[0])[0] is ONE]
    ends = [each[k:] for word in words for each in (word, forms.algebra.mirrored(word)) for k in range(1, len(word))]
    found = []
    for end, term in product(sorted(dict.fromkeys(ends), key=len), terms):
        matrix, v = term.args[0], make.product(*end)
        if shape(matrix)[1] is shape(v)[0] and not set(ends).isdisjoint(
            forms.algebra.matrix(make.product(matrix, v)).parts
        ):
            found.append(_stretch(term, v))
    return found[:_MOST_STRETCHES]


def _instance(id: str, **vectors: Term) -> Iterator[Lemma]:
    known = theorem(id)
    values = {known.symbol(name): given for name, given in {**vectors, "d": shape(vectors["x"])[0]}.items()}
    move = Apply(logic.lemma, (Use(known, tuple(values.items())),))
    statement = substitute(unfold(known.statement), {unfold(symbol): given for symbol, given in values.items()})
    return (Lemma(part, (move,), _CITED) for part in conjuncts(statement))


def other_norms(forms: Forms, formulas: list[Term], vectors: list[Term]) -> Iterator[Lemma]:
    measured = list(dict.fromkeys(term.args[0] for term in _parts(formulas, "vector_norm")))[:_MOST_VECTORS]
    for x in measured:
        yield from _instance("norm-equivalence", x=x)
        for y in dict.fromkeys(y for y in [x, *vectors[:_MOST_VECTORS]] if shape(y) == shape(x)):
            yield from (*_instance("holder-vectors", x=x, y=y), *_instance("holder-vectors", x=y, y=x))
        if x.op == "matrix_add" and len(x.args) > 1:
            yield from _instance("triangle-1-max", x=x.args[0], y=Term("matrix_add", x.args[1:]))
    for x, y in (pair for pair in combinations(measured, 2) if shape(pair[0]) == shape(pair[1])):
        for signed in (y, call("matrix_scale", -1, y)):
            yield from _instance("triangle-1-max", x=x, y=signed)
