"""Small explicit cases of a claim: short sequences, measures on a few points, and tables of values for functions."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import TypeAlias

from flint import ctx

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import SIGNS, difference
from symgeo.kernel.rules.measures import written_out
from symgeo.strategies.points.charts import linear_bound
from symgeo.strategies.points.numeric import is_explicit, sign_of, value
from symgeo.terms import (
    ONE,
    RELATIONS,
    Term,
    add,
    conjunction,
    conjuncts,
    mul,
    num,
    order,
    substitute,
    subterms,
    unfold,
    var,
    variables,
)
from symgeo.terms.measures import explicit

Values: TypeAlias = dict[Term, Term]
_BITS = 128
_SMALL = [num(Fraction(text)) for text in ("1", "2", "1/2", "0", "-1", "3", "1/3", "2/3", "1/4", "-2", "-1/2", "3/2")]
_EXTREME = [num(Fraction(text)) for text in ("10", "1/10", "-10", "100", "1/100", "9/10", "11/10", "1/1000")]
_MASSES = [["1"], ["1/2", "1/2"], ["1/3", "2/3"], ["1", "1"], ["1/4", "1/4", "1/2"], ["2"], ["1/2", "2"]]
_ARGUMENTS = [var(name) for name in "ijklmn"]
_USUAL_SIZE, _LARGEST_CASE = 100, 20_000
_HUNTED_CASES, _TESTED_CASES, _FEWEST_CASES = 60, 300, 20


def _holds(proposition: Term) -> bool | None:
    """Whether a closed proposition seems true. None if it has no value."""
    if proposition.op == "and":
        parts = [_holds(part) for part in proposition.args]
        return False if False in parts else None if None in parts else True
    with ctx.workprec(_BITS):
        if proposition.op in RELATIONS:
            gap, relation = difference(proposition)
            sign = sign_of(value(gap, {}))
            return None if sign is None else sign in SIGNS[relation]
        number = value(proposition.args[0], {})
        return (proposition.op == "is_finite" or number.contains_integer()) if number.is_finite() else None


def _layout(symbols: list[Term], conditions: list[Term], random: Random, turn: int) -> Values | None:
    """Whole numbers and measures that meet the conditions on them alone. The first turns have the smallest."""
    wholes = [fact.args[0] for fact in conditions if fact.op == "integer" and fact.args[0].op == "var"]
    for attempt in range(40):
        reach = min(1 + (turn + attempt) // 2, 3) + attempt // 10
        sizes = [*range(1, reach + 1)] * 4 + [reach] * 3
        if reach >= 3:
            sizes.insert(0, 0)
        values = {x: num(random.choice(sizes)) for x in wholes}
        for measure in (symbol for symbol in symbols if symbol.op == "measure"):
            masses = random.choice(_MASSES[: 1 + turn + attempt])
            values[measure] = explicit({Fraction(point): Fraction(mass) for point, mass in enumerate(masses)})
        if all(_holds(written_out(substitute(fact, values))) for fact in conditions if fact.free <= values.keys()):
            return values
    return None


def _calls(formula: Term) -> list[Term]:
    return [node for node in subterms(formula, bound=True) if node.op == "apply"]


def _function(body: Term, count: int) -> Term:
    for argument in reversed(_ARGUMENTS[:count]):
        body = Term("lambda", (body, argument))
    return body


def _polynomial(count: int, random: Random) -> Term:
    x = add(*_ARGUMENTS[:count])
    return _function(random.choice(_SMALL) * random.choice([ONE, x, x**2, x**2 + 1]) + random.choice(_SMALL), count)


def _through(table: dict[tuple[Term, ...], Term]) -> Term:
    """The polynomial with these values, by Lagrange's formula."""
    axes = [sorted(set(column), key=order) for column in zip(*table, strict=True)]
    filler, parts = next(iter(table.values())), []
    for place in product(*axes):
        spots = zip(_ARGUMENTS, place, axes, strict=False)
        basis = [(x - other) / (own - other) for x, own, axis in spots for other in axis if other is not own]
        parts.append(mul(table.get(place, filler), *basis))
    return _function(Context().expanded(add(*parts)), len(axes))


def _assigned(names: list[Term], facts: list[Term], random: Random, turn: int) -> Values | None:
    """Give the variables values in turn, solving for the last one of each equation."""
    values: Values = {}
    pool = _SMALL[: 1 + 2 * turn]
    if turn % 4 == 3 and turn > 12:
        pool += _EXTREME
    for x in names:
        closing = [substitute(fact, values) for fact in facts if x in fact.free and fact.free <= {x, *values}]
        ends = [bound.end for fact in closing if is_explicit(fact) and (bound := linear_bound(fact, x))]
        near = [end + step for end in ends for step in (0, 0, 1, -1)]
        options = [*random.sample(pool + near, len(pool + near)), *_SMALL]
        fitting = (option for option in options if all(_holds(substitute(fact, {x: option})) for fact in closing))
        if (option := next(fitting, None)) is None:
            return None
        values[x] = Context().expanded(option)
    return values


def _case(claim: Claim, random: Random, turn: int) -> Values | None:
    conditions = [unfold(condition) for condition in claim.conditions]
    if (values := _layout(claim.symbols, conditions, random, turn)) is None:
        return None
    parts = [written_out(substitute(part, values)) for part in (conjunction(conditions), unfold(claim.statement))]
    if sum(part.size for part in parts) > _LARGEST_CASE:
        return None
    calls = [node for part in parts for node in _calls(part)]
    # A table cannot serve a function that is read at a point that is not yet known.
    for node in calls:
        if node.args[0] not in values and any(arg.op != "num" for arg in node.args[1:]):
            values[node.args[0]] = _polynomial(len(node.args) - 1, random)
    entries = {node: var(f"#{count}") for count, node in enumerate(calls) if node.args[0] not in values}
    facts, statement = (substitute(part, values | entries) for part in parts)
    scalars = [x for x in variables(facts, statement) if x not in entries.values()]
    names = random.sample(list(entries.values()), len(entries)) + random.sample(scalars, len(scalars))
    chosen = _assigned(names, list(conjuncts(facts)), random, turn)
    if chosen is None or not all(_holds(fact) for fact in conjuncts(facts) if not fact.free):
        return None
    tables: dict[Term, dict[tuple[Term, ...], Term]] = {}
    for node, name in entries.items():
        tables.setdefault(node.args[0], {})[node.args[1:]] = chosen[name]
    values |= {x: chosen[x] for x in scalars} | {function: _through(table) for function, table in tables.items()}
    # What occurred only in an empty sum may be anything.
    whole = conjunction([*conditions, unfold(claim.statement)])
    unused = {node.args[0]: _function(ONE, len(node.args) - 1) for node in _calls(whole)}
    return dict.fromkeys(variables(whole), ONE) | unused | values


def _cases(claim: Claim, seed: int, turns: int) -> Iterator[Values]:
    kinds = {symbol.op for symbol in claim.symbols}
    if kinds.isdisjoint({"function", "measure"}) or "matrix" in kinds:
        return
    if {symbol for symbol, _ in claim.example} == set(claim.symbols):
        example = {symbol: unfold(given) for symbol, given in claim.example}
        if all(_holds(written_out(substitute(unfold(fact), example))) for fact in claim.conditions):
            yield example
    random, seen = Random(seed), list[dict[Term, Term]]()
    size = sum(unfold(part).size for part in (claim.statement, *claim.conditions))
    for turn in range(turns * _USUAL_SIZE // max(size, _USUAL_SIZE)):
        if turn > 10 * (len(seen) + 2):
            return
        with suppress(Rejected, ValueError):
            if (values := _case(claim, random, turn)) is not None and values not in seen:
                seen.append(values)
                yield values


def _outcome(claim: Claim, values: Values) -> bool | None:
    return _holds(written_out(substitute(unfold(claim.statement), values)))


def instances(claim: Claim) -> Iterator[Values]:
    """Explicit values for the symbols, which seem to meet the conditions: two to serve as points of the domain, and
    then only those at which the statement does not seem to hold."""
    if any(symbol.op == "matrix" for symbol in claim.symbols):
        yield from _beside_matrices(claim)
    cases = _cases(claim, 0, _HUNTED_CASES)
    yield from islice(cases, 2)
    yield from islice((values for values in cases if not _outcome(claim, values)), 6)


def _beside_matrices(claim: Claim) -> Iterator[Values]:
    """The sizes are not ours to choose, so sequences are given by formulas."""
    calls = [node for part in (claim.statement, *claim.conditions) for node in _calls(unfold(part))]
    i = _ARGUMENTS[0]
    for body in (ONE, i + 1, 1 / (i**2 + 1), 3 - 2 * i) if calls else ():
        yield {node.args[0]: _function(body, len(node.args) - 1) for node in calls}


def evidence(claim: Claim, seed: int) -> Verdict | None:
    """`supported` or `undecided` from a numerical attempt to refute the claim; None if it is not of this subject."""
    if all(symbol.op not in ("function", "measure") for symbol in claim.symbols):
        return None
    passed = 0
    for values in _cases(claim, seed, _TESTED_CASES):
        outcome = _outcome(claim, values)
        if not outcome:
            place = ", ".join(f"{symbol} = {values[symbol]}" for symbol in claim.symbols)
            seen = "has no value that could be computed" if outcome is None else "looks false"
            return Verdict(claim, "undecided", f"the statement {seen} at {place}, but this could not be certified")
        passed += 1
    if passed < _FEWEST_CASES:
        return Verdict(claim, "undecided", "no proof was found, and too few explicit cases met the conditions")
    if any(symbol.op == "measure" for symbol in claim.symbols):
        # On a few points every integral converges, so these cases say nothing about convergence.
        caveat = ", all on finite spaces, where no integral can diverge"
    else:
        caveat = ""
    reason = f"no proof was found; no counterexample in {passed} small explicit cases{caveat}"
    return Verdict(claim, "supported", reason, claim.assumes, effort={"points": passed, "precision_bits": _BITS})
