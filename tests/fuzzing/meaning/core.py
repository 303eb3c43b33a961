"""Points, arithmetic, logic, finite ranges and unknown functions."""

import math
import operator
from dataclasses import dataclass, field
from fractions import Fraction

import oracle
from oracle import COMPARISONS, Undefined, Unsure, mp, need, surely
from scipy import special

from symgeo.terms import Term, is_infinite, unfold

MEANINGS = {}
TOLERANCE = 1e-6
MOST_MEMBERS, FIRST_MEMBERS = 300, 9


@dataclass
class Point:
    """`values` go by name, and one that is a term is evaluated when it is read.

    `doubts` gets an entry whenever a statement passes only as far as can be seen. `reads` gets the table and the key
    of each unknown that is read. Inside an integral or a series, `is_rough`, and near-ties do not matter.
    `averages` keeps those that have been worked out, at a point whose values no longer change.
    """

    values: dict
    doubts: list = field(default_factory=list)
    reads: list = field(default_factory=list)
    is_rough: bool = False
    averages: dict | None = None

    def given(self, name, entry, *, rough=False):
        return Point({**self.values, name: entry}, self.doubts, self.reads, self.is_rough or rough, self.averages)


def means(*ops):
    def register(function):
        MEANINGS.update(dict.fromkeys(ops, function))
        return function

    return register


def value(term, at):
    """Raises Undefined or Unsure."""
    if meaning := MEANINGS.get(term.op):
        return meaning(term, at)
    surely(term.op in oracle.KNOWN)
    args = [value(arg, at) for arg in term.args]
    return applied(term.op, args, at.is_rough)


def truth(proposition, at):
    """True, False, or None where it is undefined."""
    try:
        return value(proposition, at)
    except Undefined:
        return None


def _float_power(base, exponent):
    need((base > 0) or (base == 0 and exponent >= 0) or (base < 0 and exponent == int(exponent)))
    return base**exponent


def _float_division(top, bottom):
    surely(bottom != 0)
    return top / bottom


IN_FLOATS = {name: getattr(math, name) for name in "exp sin cos tan atan sinh cosh tanh asinh erf erfc".split()}  # noqa: SIM905
IN_FLOATS |= {name: getattr(math, name) for name in ("log", "sqrt", "asin", "acos", "atanh", "acosh", "gamma")}
IN_FLOATS |= {"add": lambda *parts: sum(parts), "mul": lambda *parts: math.prod(parts), "neg": operator.neg}
IN_FLOATS |= {"div": _float_division, "pow": _float_power, "abs": abs, "min": min, "max": max}
IN_FLOATS |= {"factorial": lambda x: math.gamma(x + 1), "Phi": lambda x: float(special.ndtr(x))}
IN_FLOATS |= {"floor": lambda x: float(math.floor(x)), "sigmoid": lambda x: float(special.expit(x))}
# Limits are read off at points where the oracle gives up.
FAR_OUT = {"exp": mp.exp, "pow": mp.power, "gamma": mp.gamma, "factorial": mp.factorial, "loggamma": mp.loggamma}
FAR_OUT |= {name: getattr(mp, name) for name in ("sin", "cos", "sinh", "cosh", "tanh", "erf", "erfc", "digamma")}


def applied(op, args, is_rough):
    if any(isinstance(arg, float) for arg in args):
        return _in_floats(op, [float(arg) for arg in args])
    if is_rough and op in FAR_OUT and abs(args[-1]) > 150 and args[0] > 0:
        surely(abs(args[-1]) < 1e90)
        return FAR_OUT[op](*map(oracle.inexact, args))
    result = oracle.apply(op, args)
    surely(is_rough or isinstance(result, Fraction) or abs(result) < 1e30)
    return result


def _in_floats(op, args):
    try:
        if op in IN_FLOATS:
            result = IN_FLOATS[op](*args)
        else:
            with mp.workdps(17):
                result = float(oracle.apply(op, list(map(Fraction, args))))
    except OverflowError:
        raise Unsure from None
    except ValueError:
        surely(all(abs(abs(arg) - 1) > TOLERANCE and abs(arg) > TOLERANCE for arg in args))
        raise Undefined from None
    surely(math.isfinite(result))
    return result


@means("num", "decimal")
def _number(term, at):
    return Fraction(term.data) if term.op == "decimal" else term.data


@means("pi", "E")
def _constant(term, at):
    return +(mp.pi if term.op == "pi" else mp.e)


@means("named", "spelled", "two_sided_limit")
def _notation(term, at):
    return value(unfold(term), at)


def resolved(entry, at):
    return value(entry, at) if isinstance(entry, Term) else entry


@means("var", "function", "random_variable", "random_function", "matrix", "field", "sequence_of_matrices")
def _symbol(term, at):
    if not at.is_rough:
        at.reads.append((at.values, term.data))
    return resolved(at.values[term.data], at)


def compared(left, right, relation, at):
    """A near-tie counts as equality, with a doubt, and leaves a strict relation unsure."""
    if isinstance(left, float) or isinstance(right, float):
        left, right = float(left), float(right)
        gap = left - right
        is_tie = not at.is_rough and abs(gap) <= TOLERANCE * (1 + abs(left) + abs(right))
    else:
        gap = oracle.both(operator.sub, left, right)
        is_tie = not isinstance(gap, Fraction) and abs(gap) < 1e-60
    if is_tie:
        surely(0 in COMPARISONS[relation])
        at.doubts.append("tie")
        return True
    return int(gap > 0) - int(gap < 0) in COMPARISONS[relation]


@means(*COMPARISONS)
def _relation(term, at):
    return compared(value(term.args[0], at), value(term.args[1], at), term.op, at)


@means("integer")
def _is_whole(term, at):
    number = value(term.args[0], at)
    if isinstance(number, float):
        return compared(number, round(number), "==", at)
    return oracle.is_whole(number)


@means("and", "either")
def _joined(term, at):
    parts, decisive = [truth(arg, at) for arg in term.args], term.op == "either"
    need(decisive in parts or None not in parts)
    return decisive if decisive in parts else not decisive


@means("not")
def _negation(term, at):
    doubts = len(at.doubts)
    result = value(term.args[0], at)
    surely(len(at.doubts) == doubts)
    return not result


@means("implies")
def _implication(term, at):
    return value(term.args[1], at) if is_taken(term.args[0], at, undefined=False) else True


@means("is_finite")
def _is_defined(term, at):
    value(term.args[0], at)
    return True


def is_taken(condition, at, undefined=None):
    doubts = len(at.doubts)
    taken = truth(condition, at)
    taken = undefined if taken is None else taken
    surely(taken is not None and len(at.doubts) == doubts)
    return taken


@means("indicator")
def _indicator(term, at):
    return Fraction(is_taken(term.args[0], at))


@means("piecewise")
def _branch(term, at):
    for branch, condition in zip(term.args[::2], term.args[1::2], strict=True):
        if is_taken(condition, at):
            return value(branch, at)
    raise Undefined


def whole(number):
    need(number == int(number) if isinstance(number, float) else oracle.is_whole(number))
    return int(number)


def members(term, at, fewest=0):
    """The point with each value of the index. An endless range gives its first members, and a doubt."""
    surely(not is_infinite(term.args[2]))
    first = whole(value(term.args[2], at))
    if is_infinite(term.args[3]):
        at.doubts.append("endless")
        last = first + FIRST_MEMBERS - 1
    else:
        last = whole(value(term.args[3], at))
    need(fewest is None or last - first + 1 >= fewest)
    surely(last - first < MOST_MEMBERS)
    return [at.given(term.args[1].data, Fraction(index)) for index in range(first, last + 1)]


FOLDS = {"summation": ("add", Fraction(0)), "product": ("mul", Fraction(1))}


def folded(term, at):
    op, neutral = FOLDS[term.op]
    return applied(op, [neutral, *(value(term.args[0], inner) for inner in members(term, at))], at.is_rough)


@means("range_max", "range_min")
def _extreme(term, at):
    surely(not is_infinite(term.args[3]))
    entries = [value(term.args[0], inner) for inner in members(term, at, fewest=1)]
    return applied(term.op[-3:], entries * 2, at.is_rough)


@means("forall")
def _each(term, at):
    parts = [truth(term.args[0], inner) for inner in members(term, at, fewest=None)]
    need(False in parts or None not in parts)
    return all(parts)


@means("for_every")
def _every_number(term, at):
    surely(term.args[1].op == "var")
    tried = (at.given(term.args[1].data, Fraction(n, 2)) for n in (0, 1, -1, 2, -2, 5, -7, 20))
    surely(not all(value(term.args[0], inner) for inner in tried))
    return False


@means("lambda")
def _function(term, at):
    def call(first, *rest):
        result = value(term.args[0], at.given(term.args[1].data, first))
        return result(*rest) if rest else result

    return call


@means("listed")
def _list(term, at):
    def call(first, *rest):
        result = value(term.args[min(max(math.floor(first) - term.data, 0), len(term.args) - 1)], at)
        return result(*rest) if rest else result

    return call


@means("apply", "matrix_item", "value_at")
def _call(term, at):
    function, *args = (value(arg, at) for arg in term.args)
    if isinstance(function, dict):
        at.reads.append((function, tuple(args)))
        return resolved(function[tuple(args)], at)
    return function(*args)


def product_of(numbers):
    return applied("mul", list(numbers), True)
