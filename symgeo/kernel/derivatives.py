"""Symbolic derivatives. A result is right wherever `smoothness` of the term holds and the result is defined.

For a term without `diff` in it, `smoothness` also makes the first derivative defined.
"""

from collections.abc import Callable
from functools import lru_cache

from symgeo.kernel.errors import Rejected, require
from symgeo.terms import HALF, ONE, PI, ZERO, Term, add, call, fresh, mul, substitute

_SLOPES: dict[str, Callable[[Term], Term]] = {
    "neg": lambda u: -ONE,
    "exp": lambda u: call("exp", u),
    "log": lambda u: 1 / u,
    "sin": lambda u: call("cos", u),
    "cos": lambda u: -call("sin", u),
    "tan": lambda u: 1 / call("cos", u) ** 2,
    "asin": lambda u: 1 / (1 - u**2) ** HALF,
    "acos": lambda u: -1 / (1 - u**2) ** HALF,
    "atan": lambda u: 1 / (1 + u**2),
    "sinh": lambda u: call("cosh", u),
    "cosh": lambda u: call("sinh", u),
    "tanh": lambda u: 1 / call("cosh", u) ** 2,
    "asinh": lambda u: 1 / (u**2 + 1) ** HALF,
    "acosh": lambda u: 1 / (u**2 - 1) ** HALF,
    "atanh": lambda u: 1 / (1 - u**2),
    "abs": lambda u: call("abs", u) / u,
    "floor": lambda u: ZERO,
    "erf": lambda u: 2 * call("exp", -(u**2)) / PI**HALF,
    "erfc": lambda u: -2 * call("exp", -(u**2)) / PI**HALF,
    "gamma": lambda u: call("gamma", u) * call("digamma", u),
    "factorial": lambda u: call("factorial", u) * call("digamma", u + 1),
    "loggamma": lambda u: call("digamma", u),
    "digamma": lambda u: call("polygamma", 1, u),
    "LambertW": lambda u: call("exp", -call("LambertW", u)) / (1 + call("LambertW", u)),
}


def _product(*factors: Term) -> Term:
    return ZERO if ZERO in factors else mul(*factors)


@lru_cache(maxsize=50_000)
def derivative(term: Term, x: Term) -> Term:
    if x not in term.free:
        return ZERO
    if term is x:
        return ONE
    op, args = term.op, term.args

    def chained(slope: Term, inner: Term) -> Term:
        return _product(slope, derivative(inner, x))

    if op in _SLOPES:
        return chained(_SLOPES[op](args[0]), args[0])
    match op:
        case "add":
            return add(*(derivative(part, x) for part in args))
        case "mul":
            return add(*(chained(mul(*args[:index], *args[index + 1 :]), part) for index, part in enumerate(args)))
        case "div":
            return chained(1 / args[1], args[0]) + chained(-args[0] / args[1] ** 2, args[1])
        case "pow" if x not in args[1].free:
            return chained(_product(args[1], args[0] ** (args[1] - 1)), args[0])
        case "pow":
            return chained(term, args[1] * call("log", args[0]))
        case "min" | "max":
            first, rest = args[0], args[1] if len(args) == 2 else call(op, *args[1:])
            return chained(HALF, first + rest + call("abs", first - rest) * (1 if op == "max" else -1))
        case "polygamma":
            return chained(call(op, args[0] + 1, args[1]), args[1])
        case "polylog" if x not in args[0].free:
            return chained(call(op, args[0] - 1, args[1]) / args[1], args[1])
        case "binomial":
            n, k = args
            return chained(term, call("loggamma", n + 1) - call("loggamma", k + 1) - call("loggamma", n - k + 1))
        case "imag_dilog":
            u, v = args
            modulus, angle, size = call("log", (1 - u) ** 2 + v**2) / 2, call("atan", v / (1 - u)), u**2 + v**2
            return chained((u * angle + v * modulus) / size, u) + chained((v * angle - u * modulus) / size, v)
        case "diff":
            return derivative(written_out(term), x)
        case "summation":
            require(all(x not in end.free for end in args[2:]), "the ends of a sum cannot vary continuously")
            return Term(op, (derivative(args[0], x), *args[1:]))
        case "integrate":
            inner = [Term(op, (derivative(args[0], x), *args[1:]))] if x in args[0].free - {args[1]} else []
            ends = [(end, side) for end, side in zip(args[2:], (-1, 1), strict=True) if x in end.free]
            return add(*inner, *(chained(side * substitute(args[0], {args[1]: end}), end) for end, side in ends))
    raise Rejected(f"no derivative of {op}")


def written_out(term: Term) -> Term:
    """The value of a `diff` term."""
    body, bound, point = term.args
    inner = fresh(bound.data, body)
    result = substitute(body, {bound: inner})
    for _ in range(term.data):
        result = derivative(result, inner)
    return substitute(result, {inner: point})
