"""Converts between SymPy objects and terms, node for node."""

import sys
from fractions import Fraction
from functools import cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symgeo.errors import InputError
from symgeo.syntax.parser import normal_name
from symgeo.syntax.special import ForAll, imag_dilog
from symgeo.terms import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    RELATIONS,
    E,
    Term,
    conjunction,
    matrices,
    measures,
    num,
    substitute,
    var,
)

_SAME_NAME = "exp log sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh floor erf erfc gamma loggamma"
_FUNCTIONS = {name: getattr(sympy, name) for name in _SAME_NAME.split()}
_FUNCTIONS |= {name: getattr(sympy, name) for name in ("factorial", "binomial", "polylog", "LambertW", "polygamma")}
_FUNCTIONS |= {"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "imag_dilog": imag_dilog}
_NAMES = {function: name for name, function in _FUNCTIONS.items()} | {sympy.digamma: "digamma"}
_RECIPROCALS = {sympy.sec: "cos", sympy.csc: "sin", sympy.sech: "cosh", sympy.csch: "sinh"}
_CONSTANTS = {sympy.pi: PI, sympy.E: E, sympy.oo: INFINITY, -sympy.oo: MINUS_INFINITY}
_SIGN_ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def assumed_conditions(expression: Any) -> list[Term]:
    """What the free symbols' own assumptions say, since SymPy may have used them to rewrite the expression."""
    conditions = []
    for symbol in sorted(getattr(expression, "free_symbols", ()), key=str):
        if isinstance(symbol, sympy.Idx):
            conditions.append(Term("integer", (from_sympy(symbol),)))
            for sign, end in ((">=", symbol.lower), ("<=", symbol.upper)):
                if end is not None and not end.is_infinite:
                    conditions += [*assumed_conditions(end), Term(sign, _all([symbol, end]))]
        elif isinstance(symbol, sympy.Symbol):
            whole = ["integer"] * bool(symbol.is_integer)
            signs = [kind for kind in _SIGN_ASSUMPTIONS if getattr(symbol, f"is_{kind}")][:1]
            if _assumes_more(symbol, *whole, *signs):
                raise InputError(f"the symbol {symbol} carries an assumption other than a sign or being an integer")
            conditions += [Term(kind, (from_sympy(symbol),)) for kind in whole]
            conditions += [Term(_SIGN_ASSUMPTIONS[kind], (from_sympy(symbol), num(0))) for kind in signs]
    return conditions


def _assumes_more(value: Any, *kinds: str) -> bool:
    """Whether SymPy takes the value for anything but an arbitrary real number of these kinds."""
    given = sympy.core.assumptions(value)
    understood = sympy.Symbol("x", real=True, **dict.fromkeys(kinds, True)).assumptions0
    return not given.items() <= understood.items() or ("complex" in given and "real" not in given)


def from_sympy(expression: Any) -> Term:
    extended = matrices.from_sympy(expression, from_sympy) or measures.from_sympy(expression, from_sympy)
    term = extended or _leaf(expression) or _arithmetic(expression) or _binder(expression) or _application(expression)
    if term is None:
        raise InputError(f"a claim cannot hold the {type(expression).__name__} object {expression}")
    return term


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
        return var(normal_name(expression.name))
    if isinstance(expression, sympy.Rational):
        return num(Fraction(expression.p, expression.q))
    if isinstance(expression, sympy.Float):
        is_double = expression._prec <= 53 and sys.float_info.min <= abs(expression) <= sys.float_info.max
        digits = repr(abs(float(expression))) if is_double else str(abs(expression))
        return Term("neg", (Term("decimal", (), digits),)) if expression < 0 else Term("decimal", (), digits)
    if expression is sympy.EulerGamma:
        return Term("neg", (Term("digamma", (ONE,)),))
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
    if isinstance(expression, sympy.Integral | sympy.Sum):
        term = from_sympy(expression.function)
        for ends in expression.limits:
            if len(ends) != 3:
                raise InputError(f"{expression} needs both ends of its range")
            term = Term("integrate" if isinstance(expression, sympy.Integral) else "summation", (term, *_all(ends)))
        return term
    if isinstance(expression, sympy.Derivative):
        term = from_sympy(expression.expr)
        for symbol, count in expression.variable_count:
            if not (symbol.is_Symbol and count.is_Integer):
                return None
            term = Term("diff", (term, from_sympy(symbol), from_sympy(symbol)), int(count))
        return term
    if isinstance(expression, sympy.Limit) and str(expression.args[3]) in ("+", "-"):
        return Term("limit", _all(expression.args[:3]), 1 if str(expression.args[3]) == "+" else -1)
    if isinstance(expression, sympy.Subs):
        values = dict(zip(_all(expression.variables), _all(expression.point), strict=True))
        return substitute(from_sympy(expression.expr), values)
    if isinstance(expression, ForAll):
        return Term("forall", _all([expression.args[0], *expression.args[1]]))
    if isinstance(expression, sympy.Lambda):
        term = from_sympy(expression.expr)
        for symbol in reversed(expression.variables):
            term = Term("lambda", (term, from_sympy(symbol)))
        return term
    return None


def _application(expression: Any) -> Term | None:
    function = type(expression)
    if hasattr(function, "definition"):
        return function.definition.term(*_all(expression.args))
    if isinstance(expression, AppliedUndef | sympy.Indexed) and _assumes_more(expression):
        raise InputError(f"{expression} carries an assumption other than being real; state it as a condition instead")
    if isinstance(expression, AppliedUndef):
        return Term("apply", (Term("function", (), function.__name__), *_all(expression.args)))
    if isinstance(expression, sympy.Indexed):
        return Term("apply", (Term("function", (), expression.base.name), *_all(expression.indices)), "index")
    if function is sympy.cot or function is sympy.coth:
        top, bottom = ("cos", "sin") if function is sympy.cot else ("cosh", "sinh")
        return Term("div", (Term(top, _all(expression.args)), Term(bottom, _all(expression.args))))
    if function in _RECIPROCALS:
        return Term("div", (ONE, Term(_RECIPROCALS[function], _all(expression.args))))
    if function is sympy.zeta and len(expression.args) == 1:
        return Term("polylog", (from_sympy(expression.args[0]), ONE))
    if function is sympy.polygamma and expression.args[0] == 0:
        return Term("digamma", _all(expression.args[1:]))
    if function in (sympy.log, sympy.LambertW) and len(expression.args) > 1:
        return None
    return Term(_NAMES[function], _all(expression.args)) if function in _NAMES else None


def to_sympy(term: Term, *, evaluate: bool = False, symbols: dict[Term, Any] | None = None) -> Any:
    """The term in SymPy. With `evaluate`, SymPy may rewrite it, and the result is good only for proposals."""

    @cache
    def convert(node: Term) -> Any:
        if symbols and node in symbols:
            return symbols[node]
        for extension in (matrices, measures):
            if (result := extension.to_sympy(node, convert)) is not None:
                return result
        return _rebuilt(node, [convert(arg) for arg in node.args], evaluate)

    return convert(term)


def _rebuilt(term: Term, args: list[Any], evaluate: bool) -> Any:
    op = term.op
    if op in RELATIONS:
        return sympy.Rel(*args, op, evaluate=False)
    if op in _FUNCTIONS:
        return _FUNCTIONS[op](*args, evaluate=evaluate)
    match op:
        case "num" | "decimal":
            return sympy.Rational(Fraction(term.data))
        case "var":
            return sympy.Symbol(term.data)
        case "function":
            return sympy.Function(term.data)
        case "pi" | "E" | "oo":
            return getattr(sympy, op)
        case "add" | "mul" | "pow":
            return getattr(sympy, op.title())(*args, evaluate=evaluate)
        case "neg":
            return -args[0] if args[0].is_Number else sympy.Mul(-1, args[0], evaluate=evaluate)
        case "div":
            return sympy.Mul(args[0], sympy.Pow(args[1], -1, evaluate=evaluate), evaluate=evaluate)
        case "sqrt":
            return sympy.sqrt(args[0], evaluate=evaluate)
        case "digamma":
            return sympy.polygamma(0, args[0], evaluate=evaluate)
        case "and":
            return sympy.And(*args, evaluate=False)
        case "integer":
            return sympy.Contains(args[0], sympy.S.Integers, evaluate=False)
        case "integrate" | "summation" | "forall":
            binder = {"integrate": sympy.Integral, "summation": sympy.Sum, "forall": ForAll}[op]
            return binder(args[0], tuple(args[1:]))
        case "limit":
            return sympy.Limit(*args, "+" if term.data > 0 else "-")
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
