"""Derivatives of numbers that are made from matrices, by the chain rule in reverse."""

from collections.abc import Iterator

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import defined
from symgeo.kernel.linear import collected
from symgeo.kernel.matrices.shapes import check_fit, shape
from symgeo.kernel.regularity import smoothness
from symgeo.terms import ONE, Term, add, call, fresh, is_infinite, is_random, outer_args, substitute
from symgeo.terms.matrices import SCALARS, has_matrices, identity, inner, product, transposed, without_roots


def _outermost(term: Term) -> Iterator[Term]:
    """The numbers that are made from matrices other than by a function of numbers."""
    if term.op in SCALARS or (term.operator.binds and has_matrices(term)):
        yield term
    elif has_matrices(term):
        yield from (found for arg in outer_args(term) for found in _outermost(arg))


class Gradient:
    """Where a body is defined and the `conditions` hold, its derivative in `x`, a number or a matrix, is as given.

    Each method passes on the derivative of the whole in one part, its weight, and yields what reaches x.
    """

    def __init__(self, x: Term) -> None:
        self.x = x
        self.conditions: list[Term] = []

    def of(self, body: Term) -> Term:
        require(not is_random(body) and not is_random(self.x), "a random quantity has no one value")
        self.conditions.append(defined(body))
        return self._total(list(self._number(without_roots(body), ONE)))

    def _total(self, parts: list[Term]) -> Term:
        if self.x.op == "var":
            return add(*parts)
        return Term("matrix_add", tuple(parts)) if parts else Term("matrix_zero", shape(self.x))

    def _number(self, term: Term, weight: Term) -> Iterator[Term]:
        names: dict[Term, Term] = {}
        for part in dict.fromkeys(_outermost(term)):
            names[part] = fresh("u", term, self.x, *names.values())
        outer, back = substitute(term, names), {name: part for part, name in names.items()}
        require(not has_matrices(outer), "nothing is known of how a part varies")
        moving = [name for part, name in names.items() if self.x in part.free]
        moving += [self.x] if self.x in outer.free else []
        self.conditions += [substitute(need, back) for need in smoothness(outer, *moving, known_defined=True)]
        for name in moving:
            slope = weight * substitute(derivative(outer, name), back)
            yield from [slope] if name is self.x else self._part(back[name], slope)

    def _part(self, term: Term, weight: Term) -> Iterator[Term]:
        if term.op == "summation":
            yield self._summed(term, weight)
            return
        require(term.op in ("trace", "determinant", "entry", "value_at"), f"no derivative of {term.op}")
        check_fit(term)
        matrix = term.args[1] if term.op == "value_at" else term.args[0]
        require(all(self.x not in arg.free for arg in term.args if arg is not matrix), "an index or a function varies")
        if term.op == "trace":
            slope = identity(shape(matrix)[0])
        elif term.op == "determinant":
            slope = call("matrix_scale", term, transposed(call("matrix_inverse", matrix)))
        elif term.op == "value_at":
            slope = Term("gradient_at", term.args)
        else:
            places = zip(shape(matrix), term.args[1:], strict=True)
            row, column = (call("matrix_selector", size, collected(index), 1) for size, index in places)
            slope = product(row, transposed(column))
        self.conditions.append(defined(slope))
        yield from self._matrix(matrix, call("matrix_scale", weight, slope))

    def _summed(self, term: Term, weight: Term) -> Term:
        body, bound, *ends = term.args
        require(not any(self.x in end.free or is_infinite(end) for end in ends), "not a sum over a fixed, finite range")
        index, each = fresh(bound.data, term, self.x), Gradient(self.x)
        slope = each.of(substitute(body, {bound: index}))
        self.conditions += [Term("forall", (need, index, *ends)) for need in each.conditions]
        if self.x.op == "var":
            return weight * Term("summation", (slope, index, *ends))
        return call("matrix_scale", weight, Term("matrix_sum", (slope, index, *ends)))

    def _matrix(self, term: Term, weight: Term) -> Iterator[Term]:
        op, args = term.op, term.args
        if self.x not in term.free:
            return
        require(all(self.x not in size.free for size in shape(term)), "a size cannot vary continuously")
        if term is self.x:
            yield weight
        elif op == "matrix_add":
            yield from (found for arg in args for found in self._matrix(arg, weight))
        elif op == "matrix_transpose":
            yield from self._matrix(args[0], transposed(weight))
        elif op == "matrix_scale":
            yield from self._matrix(args[1], call("matrix_scale", args[0], weight))
            yield from self._number(args[0], inner(args[1], weight)) if self.x in args[0].free else ()
        elif op == "matrix_mul":
            for place, factor in enumerate(args):
                before, after = (map(transposed, part[::-1]) for part in (args[:place], args[place + 1 :]))
                yield from self._matrix(factor, product(*before, weight, *after))
        elif op == "matrix_inverse":
            mirror = transposed(term)
            yield from self._matrix(args[0], call("matrix_scale", -1, product(mirror, weight, mirror)))
        elif op == "matrix_power" and args[1].data:
            base = args[0] if args[1].data > 0 else call("matrix_inverse", args[0])
            yield from self._matrix(product(*[base] * abs(int(args[1].data))), weight)
        else:
            raise Rejected(f"no derivative of {op}")
