"""An evaluator of terms that shares no arithmetic with the kernel: exact fractions, else mpmath at 150 digits."""

import math
import operator
from fractions import Fraction
from functools import reduce

import mpmath

mp = mpmath.mp.clone()
mp.dps = 150
TINY = mp.mpf(10) ** -100
COMPARISONS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


class Undefined(Exception):
    pass


class Unsure(Exception):
    """Rounding, or sheer size, hides the answer."""


def inexact(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def both(operation, a, b):
    if operation is operator.mul and any(isinstance(x, Fraction) and not x for x in (a, b)):
        return Fraction(0)
    exact = isinstance(a, Fraction) and isinstance(b, Fraction)
    return operation(a, b) if exact else operation(inexact(a), inexact(b))


def sign(x):
    if not isinstance(x, Fraction) and abs(x) < TINY:
        raise Unsure
    return (x > 0) - (x < 0)


def is_whole(x):
    if not isinstance(x, Fraction) and abs(x - mp.nint(x)) < TINY:
        raise Unsure
    return isinstance(x, Fraction) and x.denominator == 1


def need(condition):
    if not condition:
        raise Undefined


def surely(condition):
    """Elsewhere, conventions differ."""
    if not condition:
        raise Unsure
    return True


def power(base, exponent):
    if abs(exponent) > 200:
        raise Unsure
    if sign(base) == 0:
        need(sign(exponent) >= 0)
        return Fraction(sign(exponent) == 0)
    if isinstance(base, Fraction) and base == 1:
        return base
    if sign(base) < 0:
        need(is_whole(exponent))
    whole = isinstance(exponent, Fraction) and exponent.denominator == 1
    return base ** int(exponent) if whole else inexact(base) ** inexact(exponent)


def off_poles(x):
    return sign(x) > 0 or not is_whole(x)


DOMAINS = {
    "log": lambda x: sign(x) > 0,
    "loggamma": lambda x: sign(x) > 0,
    "asin": lambda x: sign(1 - abs(x)) >= 0,
    "acos": lambda x: sign(1 - abs(x)) >= 0,
    "atanh": lambda x: sign(1 - abs(x)) > 0,
    "acosh": lambda x: sign(x - 1) >= 0,
    "tan": lambda x: sign(mp.cos(inexact(x))) != 0,
    "LambertW": lambda x: sign(inexact(x) + mp.exp(-1)) >= 0,
    "gamma": off_poles,
    "digamma": off_poles,
    "polygamma": lambda _, x: off_poles(x),
    "factorial": lambda x: off_poles(x + 1),
    "polylog": lambda s, z: sign(1 - z) > 0 or (z == 1 and s > 1),
    "imag_dilog": lambda u, _: surely(sign(1 - u) > 0),
    "zeta": lambda s: sign(s - 1) != 0,
    "uppergamma": lambda s, x: sign(x) > 0 or (sign(s) > 0 and (sign(x) == 0 or is_whole(s))),
    "besselj": lambda n, x: sign(x) > 0 or is_whole(n) or (sign(x) == 0 and sign(n) > 0),
    "besselk": lambda _, x: sign(x) > 0,
    "log2": lambda x: sign(x) > 0,
    "log10": lambda x: sign(x) > 0,
    "cot": lambda x: sign(x) != 0 and sign(mp.sin(inexact(x))) != 0,
    "csc": lambda x: sign(x) != 0 and sign(mp.sin(inexact(x))) != 0,
    "sec": lambda x: sign(mp.cos(inexact(x))) != 0,
    "coth": lambda x: sign(x) != 0,
    "csch": lambda x: sign(x) != 0,
    "harmonic": lambda x: off_poles(x + 1),
    "beta": lambda a, b: off_poles(a) and off_poles(b) and off_poles(both(operator.add, a, b)),
    "log_base": lambda x, b: sign(x) > 0 and sign(b) > 0 and sign(b - 1) != 0,
    "lowergamma": lambda s, x: off_poles(s) and DOMAINS["uppergamma"](s, x) and surely(sign(s) > 0 and sign(x) >= 0),
}
DOMAINS["besseli"] = DOMAINS["besselj"]
OWN = {"imag_dilog": lambda u, v: mp.im(mp.polylog(2, mp.mpc(u, v))), "pi": lambda: +mp.pi}
OWN |= {"log2": lambda x: mp.log(x, 2), "lowergamma": lambda s, x: mp.gammainc(s, 0, x)}
OWN |= {"EulerGamma": lambda: +mp.euler, "Catalan": lambda: +mp.catalan}
# mpmath takes seconds over these at a whole order. K is even and smooth in its order, so a tiny shift is harmless.
OWN["besselk"] = lambda n, x: mp.besselk(n + mp.mpf(10) ** -140 * mp.isint(n), x)
OWN["besseli"] = lambda n, x: mp.besseli(abs(n) if mp.isint(n) else n, x)
SPELLINGS = {"LambertW": "lambertw", "polygamma": "psi", "uppergamma": "gammainc", "Phi": "ncdf", "log_base": "log"}

KNOWN = {*DOMAINS, *OWN, *SPELLINGS, "add", "mul", "neg", "div", "pow", "abs", "min", "max", "ceiling", "xlogy"}
KNOWN |= {name for name in dir(mp) if name.islower()} - {"diff", "limit"}
# Inequalities are often tight where a value is exact.
EXACT = {(name, 0): 0 for name in ("sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf", "LambertW")}
EXACT |= {(name, 0): 1 for name in ("exp", "cos", "cosh", "erfc", "sinc", "factorial")}
EXACT |= {(name, 1): 0 for name in ("log", "log2", "log10", "acos", "acosh", "loggamma")}
EXACT |= {(name, 1): 1 for name in ("gamma", "factorial", "sqrt")}


def apply(op, args):
    if len(args) == 1 and isinstance(args[0], Fraction) and (op, args[0]) in EXACT:
        return Fraction(EXACT[op, args[0]])
    match op:
        case "add" | "mul":
            return reduce(lambda a, b: both(getattr(operator, op), a, b), args)
        case "neg" | "abs":
            return getattr(operator, op)(args[0])
        case "div":
            need(sign(args[1]))
            return both(operator.truediv, *args)
        case "pow" | "sqrt":
            return power(*args, *[Fraction(1, 2)] * (op == "sqrt"))
        case "min" | "max":
            return {"min": min, "max": max}[op](args, key=inexact)
        case "floor":
            return Fraction(math.floor(args[0]) if is_whole(args[0]) else int(mp.floor(inexact(args[0]))))
        case "ceiling":
            return Fraction(math.ceil(args[0]) if is_whole(args[0]) else int(mp.ceil(inexact(args[0]))))
        case "sign":
            return Fraction(sign(args[0]))
        case "xlogy" if sign(args[0]) == 0:
            need(sign(args[1]) >= 0)
            return Fraction(0)
        case "xlogy":
            return both(operator.mul, args[0], apply("log", args[1:]))
        case "binomial" if is_whole(args[1]) and abs(args[1]) < 200:
            factors = [(args[0] - step) / (step + 1) for step in range(int(args[1]))]
            return apply("mul", [Fraction(args[1] >= 0), *factors])
        case "binomial" if min(map(inexact, [*args, both(operator.sub, *args)])) <= -1:
            raise Unsure
    if any(abs(arg) > 150 for arg in args) and op not in ("log", "atan", "asinh", "acosh", "LambertW"):
        raise Unsure
    need(DOMAINS.get(op, lambda *_: True)(*args))
    function = OWN.get(op) or getattr(mp, SPELLINGS.get(op, op))
    return mp.re(function(*map(inexact, args)))


def value(term, point):
    """`point` maps names to fractions."""
    match term.op:
        case "num" | "decimal":
            return Fraction(term.data)
        case "var":
            return point[term.data]
        case "pi" | "E":
            return +mp.pi if term.op == "pi" else +mp.e
        case "summation" if "oo" not in str(term):
            ends = [int(value(end, point)) for end in term.args[2:]]
            points = [{**point, term.args[1].data: Fraction(k)} for k in range(ends[0], ends[1] + 1)]
            return apply("add", [Fraction(0), *(value(term.args[0], inner) for inner in points)])
        case "indicator":
            return Fraction(is_taken(term.args[0], point))
        case "piecewise":
            for branch, condition in zip(term.args[::2], term.args[1::2], strict=True):
                if is_taken(condition, point):
                    return value(branch, point)
            raise Undefined
        case "integrate" | "summation" | "limit" | "diff" | "apply":
            raise Unsure
    result = apply(term.op, [value(arg, point) for arg in term.args])
    if not isinstance(result, Fraction) and not abs(result) < 1e30:
        raise Unsure
    return result


def truth(condition, point):
    """An author's condition as True, False, or None where it is undefined."""
    op, args = condition.op, condition.args
    if op in COMPARISONS or op == "integer":
        try:
            if op == "integer":
                return is_whole(value(args[0], point))
            return sign(both(operator.sub, *(value(arg, point) for arg in args))) in COMPARISONS[op]
        except Undefined:
            return None
    if op == "implies":
        return truth(args[1], point) if truth(args[0], point) else True
    surely(op in ("not", "and", "either"))
    parts = [truth(arg, point) for arg in args]
    if op == "not":
        return None if parts[0] is None else not parts[0]
    decisive = op == "either"
    return decisive if decisive in parts else None if None in parts else not decisive


def is_taken(condition, point):
    taken = truth(condition, point)
    surely(taken is not None)
    return taken


def gap_sign(left, right):
    """0 also where the sides agree to all the digits that can be trusted."""
    gap = both(operator.sub, left, right)
    return 0 if not isinstance(gap, Fraction) and abs(gap) < mp.mpf(10) ** -60 else sign(gap)


def members(statement, point):
    """The point with each value of the index of a `forall`."""
    surely("oo" not in str(statement.args[2:]))
    first, last = (int(value(end, point)) for end in statement.args[2:])
    return [{**point, statement.args[1].data: Fraction(k)} for k in range(first, last + 1)]


def is_defined(term, point):
    try:
        if term.op in (*COMPARISONS, "and", "integer"):
            return all(is_defined(arg, point) for arg in term.args)
        if term.op == "forall":
            return all(is_defined(term.args[0], inner) for inner in members(term, point))
        if term.op in ("either", "implies", "not"):
            return truth(term, point) is not None
        value(term, point)
    except Undefined:
        return False
    return True


def holds(proposition, point):
    """The meaning of the kernel's propositions at a point. Raises Undefined where one is vacuous."""
    op, args = proposition.op, proposition.args
    if op in COMPARISONS:
        return gap_sign(*(value(arg, point) for arg in args)) in COMPARISONS[op]
    match op:
        case "and" | "or":
            return (all if op == "and" else any)(holds(arg, point) for arg in args)
        case "integer":
            return is_whole(value(args[0], point))
        case "defined" | "undefined":
            return is_defined(args[0], point) == (op == "defined")
        case "valid":
            return is_defined(args[0], point) and holds(args[0], point)
        case "evaluates":
            wanted = value(args[1], point)
            return is_defined(args[0], point) and gap_sign(value(args[0], point), wanted) == 0
        case "forall":
            return all(holds(args[0], inner) for inner in members(proposition, point))
        case "either" | "not":
            return truth(proposition, point) is not False
        case "implies":
            return not truth(args[0], point) or holds(args[1], point)
        case "fails":
            return not truth(args[0], point)
        case "false":
            return False
    raise Unsure
