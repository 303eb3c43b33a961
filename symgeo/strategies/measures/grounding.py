"""A claim at one choice of its sizes and measures, written out as a problem in finitely many numbers."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple, TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import collected, difference
from symgeo.kernel.rules.measures import written_out
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.points.numeric import is_condition, truth
from symgeo.strategies.scalar.solving import solutions
from symgeo.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    call,
    conjunction,
    conjuncts,
    is_infinite,
    mul,
    num,
    order,
    substitute,
    subterms,
    transform,
    var,
    variables,
)
from symgeo.terms.measures import explicit

Values: TypeAlias = dict[Term, Term]
ARGUMENTS = [var(name) for name in "ijklmn"]
_MASSES = [["1"], ["1/2", "1/2"], ["1/3", "2/3"], ["1", "1"], ["1/4", "1/4", "1/2"], ["2"], ["1/2", "2"]]
# The indices, counted from its finite end, that stand for an infinite range.
_SAMPLED = (0, 1, 2, 3, 4, 6, 10, 25, 60, 3000)
_LAYOUT_ATTEMPTS = 30


class Ground(NamedTuple):
    """`fixed` has values, in terms of the problem's variables, for the symbols that are not tables of `entries`."""

    fixed: Values
    entries: Values  # from each variable to the call that it stands for
    facts: tuple[Term, ...]
    totals: tuple[Term, ...]  # the facts about a whole range, as that weights add up to 1
    statement: Term
    is_faithful: bool  # whether no condition was left out

    @property
    def size(self) -> int:
        return self.statement.size + sum(fact.size for fact in self.facts)


def calls(formula: Term) -> list[Term]:
    return [node for node in subterms(formula, bound=True) if node.op == "apply"]


def as_function(body: Term, count: int) -> Term:
    for argument in reversed(ARGUMENTS[:count]):
        body = Term("lambda", (body, argument))
    return body


def layout(symbols: list[Term], conditions: list[Term], reach: int, random: Random) -> Values | None:
    """Measures, and whole numbers about `reach` above their least values, that meet the conditions on them alone."""
    wholes = [fact.args[0] for fact in conditions if fact.op == "integer" and fact.args[0].op == "var"]
    enclosures = Context.of(fact for fact in conditions if fact.free <= set(wholes)).known.enclosures()
    least = {x: int(fraction(low.ceil())) if (low := enclosures(x).lo).is_finite() else 0 for x in wholes}
    for attempt in range(_LAYOUT_ATTEMPTS):
        highest = reach + attempt // 10
        sizes = [highest, highest, random.randint(0, highest)] if len(wholes) > 1 or attempt else [highest]
        values = {x: num(max(least[x], random.choice(sizes) + max(least[x] - 1, 0))) for x in wholes}
        for measure in (symbol for symbol in symbols if symbol.op == "measure"):
            masses = random.choice(_MASSES[: 2 * highest + 1])
            values[measure] = explicit({Fraction(point): Fraction(mass) for point, mass in enumerate(masses)})
        own = (written_out(substitute(fact, values)) for fact in conditions if fact.free <= values.keys())
        if all(truth(_judged(fact), {}) for fact in own):
            return values
    return None


def _judged(formula: Term) -> Term:
    """In the connectives that numbers can judge. An infinite range is sampled."""

    def step(node: Term) -> Term:
        if node.op == "is_finite":
            return call("==", 0 * node.args[0], 0)
        if node.op == "forall" and any(map(is_infinite, node.args[2:])):
            return conjunction(member(node, index) for index in sampled(*node.args[2:]))
        return node

    return written_out(transform(formula, step))


def sampled(first: Term, last: Term) -> list[Term]:
    if first is not MINUS_INFINITY:
        return [first + offset for offset in _SAMPLED]
    if last is not INFINITY:
        return [last - offset for offset in _SAMPLED]
    return [num(sign * offset) for offset in _SAMPLED for sign in (1, -1)]


def _endless(formulas: list[Term]) -> set[Term]:
    """The sequences of which something is said at infinitely many indices."""
    binders = (node for formula in formulas for node in subterms(formula, bound=True) if node.operator.binds)
    endless = (node for node in binders if any(map(is_infinite, node.args[2:])))
    return {use.args[0] for node in endless for use in calls(node.args[0]) if node.args[1] in use.free}


def _formula(symbol: Term, count: int, is_endless: bool, random: Random) -> Term:
    """A formula with unknown coefficients, defined at every number."""
    x = add(*ARGUMENTS[:count])
    a, b, c = (var(f"{symbol.data} {letter}") for letter in "abc")
    if not is_endless:
        return as_function(a * random.choice([ONE, x, x**2, x**2 + 1]) + b, count)
    rate, slow = call("abs", c) + Fraction(1, 64), 1 / (call("abs", x) + random.choice([1, 2]))
    shapes = [a, a, a * rate**x, a * rate**x, a * rate**x + b, a * rate**x + b, a * slow, a * slow**2, a * x + b]
    return as_function(random.choice([*shapes, a * x**2 + b * x + c, a * call("cos", Term("pi") * x)]), count)


def _solved(facts: list[Term], unknown: set[Term]) -> Values:
    """Values of the coefficients that the first equations determine."""
    found: Values = {}
    for fact in [fact for fact in facts if fact.op == "==" and fact.free & unknown][: len(unknown) + 1]:
        gap = Context().simplified(substitute(difference(fact)[0], found))
        options = ((x, root) for x in variables(gap) if x in unknown for root in solutions(Context(), gap, x)[:1])
        for x, root in options:
            found = {other: substitute(value, {x: root}) for other, value in found.items()} | {x: root}
            break
    return found


def ground(conditions: list[Term], statement: Term, sizes: Values, random: Random) -> Ground:
    formulas = [statement, *conditions]
    fixed, endless = dict(sizes), _endless(formulas)
    written = [_judged(substitute(formula, fixed)) for formula in formulas]
    # A table cannot serve a function that is read at a point that is not yet known, nor at infinitely many.
    for node in (node for formula in written for node in calls(formula)):
        symbol = node.args[0]
        if symbol not in fixed and (symbol in endless or any(arg.op != "num" for arg in node.args[1:])):
            fixed[symbol] = _formula(symbol, len(node.args) - 1, symbol in endless, random)
    if len(fixed) > len(sizes):
        written = [substitute(formula, fixed) for formula in written]
        coefficients = set(variables(*fixed.values()))
        roots = _solved([part for formula in written[1:] for part in conjuncts(formula)], coefficients)
        fixed = {symbol: substitute(value, roots) for symbol, value in fixed.items()}
        written = [substitute(formula, roots) for formula in written]
    names = {node: var(f"#{count}") for count, node in enumerate(calls(conjunction(written)))}
    statement, *parts = (substitute(formula, names) for formula in written)
    facts = list(dict.fromkeys(fact for part in parts for fact in conjuncts(part)))
    usable = tuple(fact for fact in facts if _is_numerical(fact))
    totals = (part for part, condition in zip(parts, conditions, strict=True) if condition.op in ("==", "<=", ">="))
    entries = {name: node for node, name in names.items()}
    whole = tuple(fact for fact in totals if fact in usable and len(fact.free & entries.keys()) > 1)
    return Ground(fixed, entries, usable, whole, statement, len(usable) == len(facts) and _is_numerical(statement))


def _is_numerical(formula: Term) -> bool:
    return is_condition(formula) and all(symbol.op == "var" for symbol in formula.free)


def _through(table: dict[tuple[Term, ...], Term]) -> Term:
    """The polynomial with these values, by Lagrange's formula."""
    axes = [sorted(set(column), key=order) for column in zip(*table, strict=True)]
    filler, parts = next(iter(table.values())), []
    for place in product(*axes):
        spots = zip(ARGUMENTS, place, axes, strict=False)
        basis = [(x - other) / (own - other) for x, own, axis in spots for other in axis if other is not own]
        parts.append(mul(table.get(place, filler), *basis))
    return as_function(Context().expanded(add(*parts)), len(axes))


def _listed(table: dict[tuple[Term, ...], Term], start: tuple[Term, ...] = ()) -> Term:
    """An entry that nothing reads is 0."""
    if len(start) == len(next(iter(table))):
        return table.get(start, ZERO)
    indices = [int(place[len(start)].data) for place in table]
    rows = (_listed(table, (*start, num(index))) for index in range(min(indices), max(indices) + 1))
    return Term("listed", tuple(rows), min(indices))


def _tidied(value: Term) -> Term:
    if value.op != "lambda":
        return value
    body, argument = value.args
    return Term("lambda", (_tidied(body) if body.op == "lambda" else collected(body), argument))


def symbol_values(problem: Ground, numbers: Values) -> Iterator[tuple[Term, Term]]:
    """The values of the claim's symbols, from those of the problem's variables."""
    tables: dict[Term, dict[tuple[Term, ...], Term]] = {}
    for name, node in problem.entries.items():
        tables.setdefault(node.args[0], {})[node.args[1:]] = numbers.get(name, ONE)
    for symbol, table in tables.items():
        is_indexed = all(node.data == "index" for node in problem.entries.values() if node.args[0] is symbol)
        is_whole = all(index.data.denominator == 1 for place in table for index in place)
        yield symbol, _listed(table) if is_indexed and is_whole else _through(table)
    for symbol, value in problem.fixed.items():
        yield symbol, _tidied(substitute(value, {x: numbers.get(x, ONE) for x in variables(value)}))
    yield from numbers.items()
