"""Substitution and renaming, neither of which can capture a variable."""

from collections.abc import Mapping
from functools import lru_cache

from symgeo.terms.operators.sequences import looked_up
from symgeo.terms.table import MATRIX
from symgeo.terms.term import IllFormed, Term, add, build, call, mul, var
from symgeo.terms.walking import subterms


def fresh(name: str, *terms: Term) -> Term:
    """A variable that is free in none of the terms."""
    taken = {symbol.data for term in terms for symbol in term.free}
    candidate, count = name, 0
    while candidate in taken:
        count += 1
        candidate = f"{name}{count}"
    return var(candidate)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace symbols, or whole subterms, all at once. Bound variables are renamed rather than captured.

    The value of a function symbol is a `lambda` term, nested once for each argument.
    """
    done = dict(values)

    def visit(node: Term) -> Term:
        found = done.get(node)
        if found is None:
            found = done[node] = under_binder(node) if node.operator.binds else plain(node) if node.args else node
        return found

    def plain(node: Term) -> Term:
        args = tuple(map(visit, node.args))
        if node.operator.applies and args[0].op == "lambda":
            return _applied(args[0], args[1:])
        if node.operator.applies and args[0].op == "listed" and (entry := looked_up(args[0], args[1:])):
            return entry
        return build(node.op, args, node.data)

    def under_binder(node: Term) -> Term:
        body, bound = node.args[:2]
        inner = {old: new for old, new in values.items() if bound not in old.free and old.free <= body.free}
        renamed = Term(bound.op, tuple(map(visit, bound.args)), bound.data)
        in_scope = (body.free - {bound}).union(*(new.free for new in inner.values()))
        if any(renamed in new.free for new in inner.values()) or (renamed is not bound and renamed in in_scope):
            renamed = Term(bound.op, renamed.args, fresh(bound.data, body, *inner.values()).data)
        if renamed is not bound:
            inner[bound] = renamed
        return Term(node.op, (substitute(body, inner), renamed, *map(visit, node.args[2:])), node.data)

    return visit(term)


def _applied(function: Term, arguments: tuple[Term, ...]) -> Term:
    result, zeros = function, list[Term]()
    for argument in arguments:
        if result.op != "lambda":
            raise IllFormed(f"{function} is given more arguments than it takes")
        body, bound = result.args
        if not (_is_always_defined(argument) or _always_evaluates(body, bound)):
            zeros.append(_zero_where_defined(argument))
        result = substitute(body, {bound: argument})
    # A call is undefined where an argument is, even one that the function ignores.
    if not zeros:
        return result
    return call("matrix_scale", add(1, *zeros), result) if result.sort is MATRIX else add(result, *zeros)


def _zero_where_defined(value: Term) -> Term:
    if value.sort is MATRIX:
        value = call("trace", call("matrix_mul", call("matrix_transpose", value), value))
    return mul(0, value)


def _is_always_defined(term: Term) -> bool:
    return all(node.op in ("num", "var", "add", "mul", "neg", "matrix") for node in subterms(term))


def _always_evaluates(body: Term, x: Term) -> bool:
    """Whether the variable occurs outside every binder, once any further arguments are given."""
    if body.op == "lambda":
        return body.args[1] is not x and _always_evaluates(body.args[0], x)
    return x in subterms(body)


@lru_cache(maxsize=50_000)
def up_to_renaming(term: Term) -> Term:
    """One representative of the terms that differ only in the names of bound variables. It is for comparing alone.

    Its bound variables have no names, so none can be taken for a symbol. Each is numbered by the depth of its body,
    which no binder inside that body shares.
    """
    node = build(term.op, tuple(map(up_to_renaming, term.args)), term.data)
    if not node.operator.binds:
        return node
    body, named = node.args[:2]
    nameless = Term("bound", named.args, body.depth)
    return Term(node.op, (substitute(body, {named: nameless}), nameless, *node.args[2:]), node.data)
