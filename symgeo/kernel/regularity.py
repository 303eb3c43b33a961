"""Conditions under which a term is defined, continuous or smooth.

Each function returns propositions, parts before wholes: where the earlier ones hold, the terms of the next are defined.
They suffice and need not be necessary. A part that needs a rule of its own is left as `defined(part)`.

Conventions: 0**0 is 1; a negative base has whole powers only; binomial(n, k) is 0 for whole k < 0; a finite sum has
whole ends, the upper at least the lower minus one.
"""

from collections.abc import Iterator
from functools import lru_cache

from symgeo.kernel.enclosure import ELEMENTARY
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import defined, integer
from symgeo.terms import RELATIONS, Term, call, conjunction, fresh, is_infinite, substitute

_TRANSPARENT = ELEMENTARY | RELATIONS | {"and", "integer"}
_NOTHING: frozenset[Term] = frozenset()


def definedness(term: Term) -> tuple[Term, ...]:
    return _conditions(term, _NOTHING, False, False)


def smoothness(term: Term, *moving: Term, known_defined: bool = False) -> tuple[Term, ...]:
    """At a point where these hold, the term is defined and infinitely differentiable in `moving` all around it.

    With `known_defined`, parts that do not depend on `moving` are taken to be defined.
    """
    return _conditions(term, frozenset(moving), True, known_defined)


def continuity(term: Term, *moving: Term, known_defined: bool = False) -> tuple[Term, ...]:
    """On a set where these hold throughout, the term is defined and continuous in `moving`."""
    return _conditions(term, frozenset(moving), False, known_defined)


@lru_cache(maxsize=50_000)
def _conditions(term: Term, moving: frozenset[Term], smooth: bool, known_defined: bool) -> tuple[Term, ...]:
    moving &= term.free
    if known_defined and not moving:
        return ()

    def of(*parts: Term) -> list[Term]:
        return [found for part in parts for found in _conditions(part, moving, smooth, known_defined)]

    op, args = term.op, term.args
    if op in _TRANSPARENT:
        found = [*of(*args), *_own(term, moving, smooth and bool(moving))]
    elif op == "apply" and not moving:
        require(args[0].op == "function", "only a function symbol is defined everywhere")
        found = of(*args[1:])
    elif op in ("summation", "forall") and not any(map(is_infinite, args[2:])):
        require(all(moving.isdisjoint(end.free) for end in args[2:]), "the ends of a sum cannot vary continuously")
        found = [*of(*args[2:]), *map(integer, args[2:])]
        found += [call(">=", args[3], args[2] - 1)] if op == "summation" else []
        inner = _conditions(args[0], moving - {args[1]}, smooth, known_defined)
        found += [Term("forall", (condition, *args[1:])) for condition in inner]
    elif not moving:
        found = [defined(term)]
    elif op == "diff":
        found = [*of(args[2]), *smoothness_at(term, args[2], moving)]
    elif op == "integrate" and moving.isdisjoint(args[0].free - {args[1]}):
        # An integral is continuous in its ends wherever it converges, and smooth where its integrand is.
        ends = [end for end in args[2:] if not moving.isdisjoint(end.free)]
        found = [*of(*ends), defined(term)]
        found += [condition for end in ends if smooth for condition in smoothness_at(term, end)]
        if len(ends) == 2 and not smooth:
            # Two ends can close in on a pole: the integral of 1/t from x to 2x jumps from log(2) to 0.
            inner = _conditions(args[0], frozenset([args[1]]), False, False)
            found += [_either([call("!=", *ends)], [_throughout(term, condition)]) for condition in inner]
    elif op == "integrate" and not any(map(is_infinite, args[2:])):
        # The range is compact, so what holds of the integrand at each of its points holds uniformly.
        inner = _conditions(args[0], moving | {args[1]}, smooth, False)
        found = [*of(*args[2:]), *(_throughout(term, condition) for condition in inner)]
    else:
        raise Rejected(f"nothing is known of how {op} varies")
    return tuple(dict.fromkeys(found))


def smoothness_at(binder: Term, point: Term, moving: frozenset[Term] = _NOTHING) -> list[Term]:
    """Conditions for the body of a binder to be smooth, in its variable and in `moving`, around a point."""
    body, bound = binder.args[:2]
    inner = fresh(bound.data, body, *moving)
    conditions = smoothness(substitute(body, {bound: inner}), inner, *moving)
    return [substitute(condition, {inner: point}) for condition in conditions]


def _throughout(integral: Term, condition: Term) -> Term:
    return Term("throughout", (condition, *integral.args[1:]))


def _either(*alternatives: list[Term]) -> Term:
    return Term("or", tuple(map(conjunction, alternatives)))


def _own(term: Term, moving: frozenset[Term], smooth: bool) -> Iterator[Term]:
    """What the outermost operation needs of its arguments."""
    op, args = term.op, term.args
    at_least = ">" if smooth else ">="
    match op:
        case "div":
            yield call("!=", args[1], 0)
        case "pow":
            yield from _power(args[0], args[1], moving, smooth)
        case "log" | "loggamma":
            yield call(">", args[0], 0)
        case "tan":
            yield call("!=", call("cos", args[0]), 0)
        case "asin" | "acos" | "atanh":
            yield from (call(">" if op == "atanh" else at_least, 1 + side, 0) for side in (args[0], -args[0]))
        case "acosh":
            yield call(at_least, args[0], 1)
        case "LambertW":
            yield call(at_least, args[0], -call("exp", -1))
        case "gamma" | "digamma" | "polygamma" | "factorial":
            x = args[-1] + int(op == "factorial")
            yield _either([call(">", x, 0)], [call(">", x, call("floor", x))])
        case "binomial":
            n, k = args
            gammas = [call(">", part, -1) for part in (n, k, n - k)]
            yield _either([integer(k)], gammas) if not moving else conjunction(gammas)
        case "polylog":
            order, z = args
            require(moving.isdisjoint(order.free), "the order of a polylogarithm must be fixed")
            if smooth:
                # The formula for the derivative divides by z.
                yield from (call("<", z, 1), call("!=", z, 0))
            else:
                yield _either([call("<", z, 1)], [call("<=", z, 1), call(">", order, 1)])
        case "imag_dilog":
            yield call("<", args[0], 1)
            yield from [call(">", args[0] ** 2 + args[1] ** 2, 0)] * smooth
        case "floor" if moving:
            yield call(">", args[0], term)
        case "abs" if smooth:
            yield call("!=", args[0], 0)
        case "min" | "max" if smooth:
            yield from (call("!=", a, b) for index, a in enumerate(args) for b in args[:index])


def _power(base: Term, exponent: Term, moving: frozenset[Term], smooth: bool) -> Iterator[Term]:
    positive, nonzero, nonnegative = (call(relation, base, 0) for relation in (">", "!=", ">="))
    if exponent.op == "num" and exponent.data.denominator == 1:
        yield from [nonzero] * (exponent.data < 0)
    elif exponent.op == "num":
        yield positive if smooth or exponent.data < 0 else nonnegative
    elif not moving.isdisjoint(exponent.free):
        yield positive if smooth else _either([positive], [nonnegative, call(">", exponent, 0)])
    else:
        whole, natural = integer(exponent), call(">=", exponent, int(smooth))
        cases = [[positive], [whole, natural], [whole, nonzero]]
        yield _either(*cases) if smooth else _either(*cases, [nonnegative, natural])
