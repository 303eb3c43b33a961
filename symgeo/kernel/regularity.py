"""Conditions under which a term is defined, continuous or smooth.

Each function returns propositions, parts before wholes: where the earlier ones hold, the terms of the next are defined.
They suffice and need not be necessary. A part that needs a rule of its own is left as `defined(part)`.

A finite sum has whole ends, the upper at least the lower minus one.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.functions import FUNCTIONS, varying
from symgeo.kernel.functions.record import either
from symgeo.kernel.goals import FALSE, defined, integer
from symgeo.terms import RELATIONS, TRUE, Term, call, conjunction, fresh, is_infinite, substitute
from symgeo.terms.operators.logic import BRANCHING, branches, opposite

_TRANSPARENT = RELATIONS | {"num", "var", "and", "integer"}
_LEAST_MEMBERS = {"forall": 0, "summation": 0, "product": 0, "range_max": 1, "range_min": 1}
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
        found = of(*args)
    elif op in FUNCTIONS:
        found = [*of(*args), *_own(term, moving, smooth)]
    elif op in BRANCHING:
        found = _of_branches(term, moving, smooth)
    elif op == "either" and not moving:
        rest = args[1] if len(args) == 2 else Term(op, args[1:])
        found = [*of(args[0]), *_provided(opposite(args[0]), definedness(rest))]
    elif op == "implies" and not moving:
        found = _provided(args[0], definedness(args[1]))
    elif op == "apply" and not moving:
        require(args[0].op == "function", "only a function symbol is defined everywhere")
        found = of(*args[1:])
    elif op in _LEAST_MEMBERS and not any(map(is_infinite, args[2:])):
        require(all(moving.isdisjoint(end.free) for end in args[2:]), "the ends of a sum cannot vary continuously")
        found = [*of(*args[2:]), *map(integer, args[2:])]
        found += [] if op == "forall" else [call(">=", args[3], args[2] + (_LEAST_MEMBERS[op] - 1))]
        require(not (smooth and moving and _LEAST_MEMBERS[op]), "a maximum or a minimum may have a kink")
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
            found += [either([call("!=", *ends)], [_throughout(term, condition)]) for condition in inner]
    elif op == "integrate" and not any(map(is_infinite, args[2:])):
        # The range is compact, so what holds of the integrand at each of its points holds uniformly.
        inner = _conditions(args[0], moving | {args[1]}, smooth, False)
        found = [*of(*args[2:]), *(_throughout(term, condition) for condition in inner)]
    else:
        raise Rejected(f"nothing is known of how {op} varies")
    return tuple(dict.fromkeys(found))


def _provided(premise: Term, conditions: Iterable[Term]) -> list[Term]:
    return [condition if premise is TRUE else Term("implies", (premise, condition)) for condition in conditions]


def _of_branches(term: Term, moving: frozenset[Term], smooth: bool) -> list[Term]:
    """Near the point the same branch is taken, and it has the property."""
    found, passed = [], TRUE
    for value, condition in branches(term):
        found += _provided(passed, _steady(condition, moving, smooth))
        found += _provided(conjunction([passed, condition]), _conditions(value, moving, smooth, False))
        if condition is TRUE:
            return found
        passed = conjunction([passed, opposite(condition)])
    return [*found, Term("implies", (passed, FALSE))]


def _steady(condition: Term, moving: frozenset[Term], smooth: bool) -> list[Term]:
    """The condition is defined, and its truth does not change near the point."""
    if moving.isdisjoint(condition.free):
        return list(definedness(condition))
    if condition.op in ("and", "either"):
        return [found for part in condition.args for found in _steady(part, moving, smooth)]
    require(condition.op in RELATIONS, "nothing is known of how the condition varies")
    return [*_conditions(condition, moving, smooth, False), Term("!=", condition.args)]


def smoothness_at(binder: Term, point: Term, moving: frozenset[Term] = _NOTHING) -> list[Term]:
    """Conditions for the body of a binder to be smooth, in its variable and in `moving`, around a point."""
    body, bound = binder.args[:2]
    inner = fresh(bound.data, body, *moving)
    conditions = smoothness(substitute(body, {bound: inner}), inner, *moving)
    return [substitute(condition, {inner: point}) for condition in conditions]


def _throughout(integral: Term, condition: Term) -> Term:
    return Term("throughout", (condition, *integral.args[1:]))


def _own(term: Term, moving: frozenset[Term], smooth: bool) -> Sequence[Term]:
    """What the outermost function needs of its arguments."""
    record = varying(term, moving)
    conditions = record.defined if not moving else record.smooth if smooth else record.continuous
    if conditions is None:
        raise Rejected(f"nothing is known of how {term.op} varies")
    return conditions(*term.args)
