"""Converts between SymPy objects and terms, node for node."""

import sys
from fractions import Fraction
from functools import cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symgeo.errors import InputError
from symgeo.syntax import matrix_bridge
from symgeo.syntax.measure_objects import Everywhere, Finite, IntegralOver, Measure
from symgeo.syntax.special import ForAll, imag_dilog
from symgeo.syntax.sympy_assumptions import assumes_more, refuse_assumption_against_range
from symgeo.terms import (
    HALF,
    MINUS_INFINITY,
    ONE,
    OPERATORS,
    RELATIONS,
    TRUE,
    Term,
    conjunction,
    fresh,
    is_infinite,
    matrices,
    num,
    substitute,
    transform,
    var,
)
from symgeo.terms.measures import explicit
from symgeo.terms.operators.calculus import FROM_LEFT, FROM_RIGHT, WHOLE

# Classes with the same arguments as their operators.
_CLASSES = {row.name: getattr(sympy, row.sympy) for row in OPERATORS.values() if row.sympy and row.takes}
_CLASSES |= {"imag_dilog": imag_dilog, "either": sympy.Or, "not": sympy.Not}
_OWN_CLASSES = {"integral_over": IntegralOver, "is_everywhere": Everywhere, "is_finite": Finite}
_OPS = {kind: op for op, kind in (_CLASSES | _OWN_CLASSES).items()}
_CONSTANTS = {getattr(sympy, row.sympy): Term(row.name) for row in OPERATORS.values() if row.sympy and not row.takes}
_CONSTANTS[-sympy.oo] = MINUS_INFINITY
_RANGED = {"integrate": sympy.Integral, "summation": sympy.Sum, "product": sympy.Product}
_IN_TEXT = {sympy.Order: "f == g + O(h), under a condition such as x -> 0"}


def from_sympy(expression: Any) -> Term:
    _refuse_by_name(expression)
    extended = matrix_bridge.from_sympy(expression, from_sympy) or _measure(expression)
    term = extended or _leaf(expression) or _arithmetic(expression) or _binder(expression) or _application(expression)
    if term is None:
        raise InputError(f"a claim cannot hold the {type(expression).__name__} object {expression}")
    return _without_dummies(term, expression) if term.operator.binds else term


def _without_dummies(binder: Term, expression: Any) -> Term:
    """A bound Dummy gets a plain name. Its number differs between runs, so no stored certificate would be found."""
    bound = getattr(expression, "variables", ()) or expression.atoms(sympy.Dummy)
    names = {_leaf(dummy): dummy.name for dummy in bound if isinstance(dummy, sympy.Dummy)}

    def renamed(node: Term) -> Term:
        if not node.operator.binds or node.op == "diff" or node.args[1] not in names:
            return node
        body, old, *ends = node.args
        new = fresh(names[old], body, *ends)
        return Term(node.op, (substitute(body, {old: new}), new, *ends), node.data)

    return transform(binder, renamed, tidy=False) if names else binder


def _refuse_by_name(expression: Any) -> None:
    """A random object of SymPy's can pass for a symbol, or for a sequence, and would be taken for a constant."""
    kind = type(expression.base if isinstance(expression, sympy.Indexed) else expression)
    advice = (
        "X ~ Normal(m, s), E[X] and P(X > t)" if str(kind.__module__).startswith("sympy.stats") else _IN_TEXT.get(kind)
    )
    if advice:
        raise InputError(f"a claim cannot hold SymPy's {kind.__name__} {expression}; in formula text write {advice}")


def _measure(expression: Any) -> Term | None:
    if not isinstance(expression, Measure):
        return None
    (description,) = expression.args
    if hasattr(description, "name"):
        return Term("measure", (), description.name)
    return explicit({from_sympy(point).data: from_sympy(mass).data for point, mass in description})


def _all(expressions: Any) -> tuple[Term, ...]:
    return tuple(map(from_sympy, expressions))


def _leaf(expression: Any) -> Term | None:
    if isinstance(expression, sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"SymPy reduced a relation to {expression} before it could be checked; pass evaluate=False, or formula text"
        )
    if isinstance(expression, sympy.Dummy):
        return var(f"{expression.name}_{expression.dummy_index}")
    if isinstance(expression, sympy.Symbol | sympy.Idx):
        return var(expression.name)
    if isinstance(expression, sympy.Rational):
        return num(Fraction(expression.p, expression.q))
    if isinstance(expression, sympy.Float):
        is_double = expression._prec <= 53 and sys.float_info.min <= abs(expression) <= sys.float_info.max
        digits = repr(abs(float(expression))) if is_double else str(abs(expression))
        return Term("neg", (Term("decimal", (), digits),)) if expression < 0 else Term("decimal", (), digits)
    return _CONSTANTS.get(expression)


def _joined(op: str, parts: list[Term]) -> Term:
    return Term(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else ONE


def _arithmetic(expression: Any) -> Term | None:
    if isinstance(expression, sympy.core.relational.Relational):
        return Term(expression.rel_op, _all(expression.args))
    if isinstance(expression, sympy.And):
        return conjunction(_all(sympy.ordered(expression.args)))
    if isinstance(expression, sympy.UnevaluatedExpr):
        return from_sympy(expression.args[0])
    if isinstance(expression, sympy.Add):
        parts = list(_all(sorted(expression.args, key=lambda part: (part.is_number, sympy.default_sort_key(part)))))
        first = next(
            (part for part in parts if part.op != "neg" and not (part.op == "num" and part.data < 0)), parts[0]
        )
        parts.remove(first)
        return Term("add", (first, *parts))
    if isinstance(expression, sympy.Mul) or _is_reciprocal(expression):
        return _quotient(sympy.Mul.make_args(expression))
    if isinstance(expression, sympy.Pow):
        return _power(*_all(expression.args))
    return None


def _is_reciprocal(factor: Any) -> bool:
    return isinstance(factor, sympy.Pow) and factor.exp.is_Rational and bool(factor.exp < 0)


def _power(base: Term, exponent: Term) -> Term:
    if exponent is ONE:
        return base
    return Term("sqrt", (base,)) if exponent is HALF else Term("pow", (base, exponent))


def _quotient(factors: tuple[Any, ...]) -> Term:
    above, below, negative = [], [], False
    for factor in factors:
        if isinstance(factor, sympy.Rational):
            negative ^= factor.p < 0
            above += [num(abs(factor.p))] * (abs(factor.p) != 1)
            below += [num(factor.q)] * (factor.q != 1)
        elif _is_reciprocal(factor):
            below.append(_power(from_sympy(factor.base), from_sympy(-factor.exp)))
        else:
            above.append(from_sympy(factor))
    term = Term("div", (_joined("mul", above), _joined("mul", below))) if below else _joined("mul", above)
    return Term("neg", (term,)) if negative else term


def _binder(expression: Any) -> Term | None:
    for op, kind in _RANGED.items():
        if not isinstance(expression, kind):
            continue
        term = from_sympy(expression.function)
        for ends in expression.limits:
            if len(ends) != 3:
                raise InputError(f"{expression} needs both ends of its range")
            refuse_assumption_against_range(expression, *ends, whole=op != "integrate")
            term = Term(op, (term, *_all(ends)))
        return term
    if isinstance(expression, sympy.Derivative):
        term = from_sympy(expression.expr)
        for symbol, count in expression.variable_count:
            if not (symbol.is_Symbol and count.is_Integer):
                return None
            term = Term("diff", (term, from_sympy(symbol), from_sympy(symbol)), int(count))
        return term
    if isinstance(expression, sympy.Limit):
        return _limit(expression)
    if isinstance(expression, sympy.Subs):
        values = dict(zip(_all(expression.variables), _all(expression.point), strict=True))
        return substitute(from_sympy(expression.expr), values)
    if isinstance(expression, ForAll):
        refuse_assumption_against_range(expression, *expression.args[1], whole=True)
        return Term("forall", _all([expression.args[0], *expression.args[1]]))
    if isinstance(expression, sympy.Lambda):
        term = from_sympy(expression.expr)
        for symbol in reversed(expression.variables):
            term = Term("lambda", (term, from_sympy(symbol)))
        return term
    return None


def _limit(expression: Any) -> Term:
    args, side = _all(expression.args[:3]), str(expression.args[3])
    _, x, point = expression.args[:3]
    is_sequence = bool(x.is_integer) and is_infinite(args[2])
    near = [point] if not point.is_zero else [sympy.Integer(sign + "1") for sign in side]
    refuse_assumption_against_range(expression, x, *near, whole=is_sequence)
    if side == "+-" and not is_infinite(args[2]):
        return Term("two_sided_limit", args)
    return Term("limit", args, WHOLE if is_sequence else FROM_RIGHT if side == "+" else FROM_LEFT)


def _application(expression: Any) -> Term | None:
    function = type(expression)
    if hasattr(function, "definition"):
        return function.definition.term(*_all(expression.args))
    if isinstance(expression, AppliedUndef | sympy.Indexed) and assumes_more(expression):
        raise InputError(f"{expression} carries an assumption other than being real; state it as a condition instead")
    if isinstance(expression, AppliedUndef):
        return Term("apply", (Term("function", (), function.__name__), *_all(expression.args)))
    if isinstance(expression, sympy.Indexed):
        return Term("apply", (Term("function", (), expression.base.name), *_all(expression.indices)), "index")
    if function is sympy.polygamma and expression.args[0] == 0:
        return Term("digamma", _all(expression.args[1:]))
    if function is sympy.log and len(expression.args) == 2:
        return Term("log_base", _all(expression.args))
    if function is sympy.Contains and expression.args[1] is sympy.S.Integers:
        return Term("integer", _all(expression.args[:1]))
    if function is sympy.Piecewise:
        parts = [TRUE if part is sympy.true else from_sympy(part) for branch in expression.args for part in branch]
        return Term("piecewise", tuple(parts))
    return Term(_OPS[function], _all(expression.args)) if function in _OPS else None


def to_sympy(term: Term, *, evaluate: bool = False, symbols: dict[Term, Any] | None = None) -> Any:
    """The term in SymPy. With `evaluate`, SymPy may rewrite it, and the result is good only for proposals."""

    @cache
    def convert(node: Term) -> Any:
        if symbols and node in symbols:
            return symbols[node]
        if node.op in matrices.OPS or node.op == "matrix_order":
            return matrix_bridge.to_sympy(node, convert)
        if node.op == "named" and not hasattr(node.data, "function"):
            return convert(substitute(node.data.body, dict(zip(node.data.symbols, node.args, strict=True))))
        if (unfolds := node.operator.unfolds) and not node.operator.sympy and node.op not in ("sqrt", *_CLASSES):
            return convert(unfolds(*node.args) if node.data is None else unfolds(*node.args, node.data))
        return _rebuilt(node, [convert(arg) for arg in node.args], evaluate)

    return convert(term)


def _rebuilt(term: Term, args: list[Any], evaluate: bool) -> Any:
    op = term.op
    if op in RELATIONS:
        return sympy.Rel(*args, op, evaluate=False)
    if op == "digamma":
        return sympy.polygamma(0, args[0], evaluate=evaluate)
    if op in _CLASSES:
        return _CLASSES[op](*args, evaluate=evaluate)
    if op in _OWN_CLASSES:
        return _OWN_CLASSES[op](*args)
    if term.operator.sympy:
        return getattr(sympy, term.operator.sympy)
    match op:
        case "num" | "decimal":
            return sympy.Rational(Fraction(term.data))
        case "var":
            return sympy.Symbol(term.data)
        case "function":
            return sympy.Function(term.data)
        case "add" | "mul" | "pow":
            return getattr(sympy, op.title())(*args, evaluate=evaluate)
        case "neg":
            return -args[0] if args[0].is_Number else sympy.Mul(-1, args[0], evaluate=evaluate)
        case "div":
            return sympy.Mul(args[0], sympy.Pow(args[1], -1, evaluate=evaluate), evaluate=evaluate)
        case "sqrt":
            return sympy.sqrt(args[0], evaluate=evaluate)
        case "and":
            return sympy.And(*args, evaluate=False) if args else sympy.true
        case "integer":
            return sympy.Contains(args[0], sympy.S.Integers, evaluate=False)
        case "measure" | "measure_atoms":
            return Measure(term.data if op == "measure" else dict(term.data))
        case "piecewise":
            return sympy.Piecewise(*zip(args[::2], args[1::2], strict=True), evaluate=evaluate)
        case "indicator":
            return sympy.Piecewise((1, args[0]), (0, True), evaluate=evaluate)
        case "integrate" | "summation" | "product" | "forall":
            return _RANGED.get(op, ForAll)(args[0], tuple(args[1:]))
        case "limit":
            return sympy.Limit(*args, "+" if term.data == FROM_RIGHT else "-")
        case "two_sided_limit":
            return sympy.Limit(*args, "+-")
        case "diff":
            derivative = sympy.Derivative(args[0], (args[1], term.data), evaluate=evaluate)
            return derivative if term.args[1] is term.args[2] else sympy.Subs(derivative, args[1], args[2])
        case "lambda":
            return sympy.Lambda(args[1], args[0])
        case "apply":
            return sympy.IndexedBase(term.args[0].data)[*args[1:]] if term.data else args[0](*args[1:])
        case "named":
            return term.data.function(*args[: len(term.data.parameters) + len(term.data.implicit)])
    raise InputError(f"SymPy has no form for {term}")
