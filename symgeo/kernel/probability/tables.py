"""Formulas in explicit random variables with finitely many values, written out outcome by outcome."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.linear import collected
from symgeo.kernel.probability.independence import source_index
from symgeo.kernel.probability.laws import FAMILIES, Law
from symgeo.kernel.probability.outcome import VALUES, occurrences
from symgeo.terms import BINDERS, ONE, ZERO, Sort, Term, add, build, call, conjunction, is_random, mul, subterms
from symgeo.terms.matrices import PROPERTIES
from symgeo.terms.probability import SOURCES, admissible, has_chance, mean, members, put, surely

Values: TypeAlias = dict[Term, Term]
_MOST_OUTCOMES = 1024


def masses_of(source: Term) -> list[tuple[Term, Term]] | None:
    """Each mass with its value, for an explicit random variable that has finitely many."""
    if source.op == "outcomes":
        return list(zip(source.args[1::2], source.args[2::2], strict=True))
    return Law(source.args[0]).masses() if source.op == "draw" and source.args[0].data in FAMILIES else None


def are_equal(first: Term, second: Term) -> bool:
    """Rejects unless it can tell."""
    if first is second or first.op == second.op == "num":
        return first is second
    signs = Context().signs(Context().expanded(first - second))
    require(signs == {0} or 0 not in signs, "two values cannot be told apart")
    return signs == {0}


def _sources(term: Term) -> list[Term]:
    """The with a conditional expectation standing for all that it mentions."""
    found: list[Term] = []
    for atom, around in occurrences(term, VALUES):
        require(not around, "a source is read at a bound index")
        found += [inner for part in atom.args for inner in _sources(part)] if _is_conditional(atom) else [atom]
    return found


class Tables:
    """`written` keeps the value and the domain of a term wherever `conditions` hold: those make each table a law."""

    def __init__(self, equal: Callable[[Term, Term], bool] = are_equal) -> None:
        self.conditions: dict[Term, None] = {}
        self._equal = equal
        self._done: dict[Term, Term] = {}

    def written(self, term: Term) -> Term:
        if not has_chance(term):
            return term
        if term not in self._done:
            self._done[term] = self._written(term)
        return self._done[term]

    def _written(self, term: Term) -> Term:
        if term.op in BINDERS:
            return term
        term = build(term.op, tuple(map(self.written, term.args)), term.data)
        method = getattr(self, f"_{term.op}") if term.op in _WRITTEN else None
        method = self._at_each_outcome if term.op in PROPERTIES and any(map(is_random, term.args)) else method
        try:
            return method(term) if method else term
        except Rejected:
            return term

    def _outcomes(self, *terms: Term, every: bool = True) -> list[tuple[Term, Values]]:
        """The mass of each joint outcome, with the values there. Unless `every`, other randomness may remain."""
        sources = list(dict.fromkeys(source for term in terms for source in _sources(term)))
        conditional = [node for term in terms for node in subterms(term, bound=True) if _is_conditional(node)]
        listed = [source for source in sources if source.op in SOURCES and masses_of(source)]
        require(all(source.op in SOURCES for source in sources), "a random variable is not explicit")
        require(listed == sources or not (every or conditional), "a random variable has infinitely many values")
        groups = _grouped(sources)
        tables = [self._table(group) for group in groups if not set(group).isdisjoint(listed)]
        require(prod(map(len, tables)) <= _MOST_OUTCOMES, "too many outcomes")
        rows = [
            (mul(*(mass for mass, _ in choice)), {old: new for _, part in choice for old, new in part.items()})
            for choice in product(*tables)
        ]
        for node in conditional:
            self._condition(node, rows)
        return rows

    def _table(self, group: list[Term]) -> list[tuple[Term, Values]]:
        columns = {source: masses_of(source) or [] for source in group}
        masses = [mass for mass, _ in columns[group[0]]]
        require(all([mass for mass, _ in column] == masses for column in columns.values()), "the tables differ")
        for source in group:
            require(not any(map(is_random, source.args)), "a table has random entries")
            parts = source.args if source.op == "outcomes" else (source.args[1], *source.args[0].args)
            self._need(*(call("==", part, part) for part in parts if part.op != "num"))
            self._need(*(admissible(source.args[0]) if source.op == "draw" else [call("==", add(*masses), 1)]))
        self._need(*(call(">", mass, 0) for mass in masses))
        return [(mass, {source: columns[source][row][1] for source in group}) for row, mass in enumerate(masses)]

    def _need(self, *conditions: Term) -> None:
        self.conditions.update(dict.fromkeys(conditions))

    def _classes(self, rows: list[tuple[Term, Values]], parts: tuple[Term, ...]) -> list[list[int]]:
        """The rows, grouped by the values of the parts."""
        classes: dict[tuple[Term, ...], list[int]] = {}
        for position, (_, values) in enumerate(rows):
            key = tuple(_at(part, values) for part in parts)
            known = next((other for other in classes if all(map(self._equal, key, other))), key)
            classes.setdefault(known, []).append(position)
            # Values that are only compared must be defined too.
            self._need(*(call("==", value, value) for value in key if value.op != "num"))
        return list(classes.values())

    def _condition(self, node: Term, rows: list[tuple[Term, Values]]) -> None:
        given = members(*node.args[1:])
        same = "==" if node.op == "expectation" else "is_equal"
        self._need(*(call(same, *[_at(node.args[0], values)] * 2) for _, values in rows))
        for positions in self._classes(rows, given):
            alike = [rows[position] for position in positions]
            total = add(*(mass for mass, _ in alike))
            value = _weighted([(mass / total, _at(node.args[0], values)) for mass, values in alike])
            for _, values in alike:
                values[node] = value

    def _masses(self, rows: list[tuple[Term, Values]], parts: tuple[Term, ...]) -> dict[frozenset[int], Term]:
        return {frozenset(found): add(*(rows[row][0] for row in found)) for found in self._classes(rows, parts)}

    def _mean(self, term: Term) -> Term:
        parts = [(mass, put(term.args[0], values)) for mass, values in self._outcomes(term.args[0], every=False)]
        return add(*(mass * (mean(part) if is_random(part) else part) for mass, part in parts))

    def _matrix_expectation(self, term: Term) -> Term:
        require(len(term.args) == 1, "it is written out with the formula that holds it")
        return _weighted([(mass, _at(term.args[0], values)) for mass, values in self._outcomes(term.args[0])])

    def _at_each_outcome(self, term: Term) -> Term:
        rows = self._outcomes(*term.args)
        return conjunction(Term(term.op, tuple(_at(side, values) for side in term.args)) for _, values in rows)

    def _almost_surely(self, term: Term) -> Term:
        parts = [put(term.args[0], values) for _, values in self._outcomes(term.args[0], every=False)]
        return conjunction(dict.fromkeys(surely(part) if is_random(part) else part for part in parts))

    def _joint_entropy(self, term: Term) -> Term:
        parts = members(*term.args)
        return -add(*(mass * call("log", mass) for mass in self._masses(self._outcomes(*parts), parts).values()))

    def _is_discrete(self, term: Term) -> Term:
        parts = members(*term.args)
        self._classes(self._outcomes(*parts), parts)
        return call("==", 0, 0)

    def _is_independent(self, term: Term) -> Term:
        blocks = [members(block) for block in term.args]
        rows = self._outcomes(*(part for block in blocks for part in block))
        equations = []
        for choice in product(*(self._masses(rows, block).items() for block in blocks)):
            common = frozenset.intersection(*(found for found, _ in choice))
            sides = add(*(rows[row][0] for row in sorted(common))), mul(*(mass for _, mass in choice))
            if not Context().equal(*sides):
                equations.append(call("==", *sides))
        return conjunction(equations or [call("==", 0, 0)])

    def _has_law(self, term: Term) -> Term:
        body, law = term.args[0], Law(term.args[1])
        rows, masses = self._outcomes(body), law.masses()
        require(masses is not None and not (body.op == "draw" and body.args[0] is law.term), "nothing to compare")
        self._classes(rows, (body,))
        equations = [
            call("==", add(*(own for own, values in rows if self._equal(_at(body, values), value))), mass)
            for mass, value in masses or ()
        ]
        return conjunction([*admissible(law.term), *equations])


_WRITTEN = frozenset(
    {"mean", "matrix_expectation", "almost_surely", "joint_entropy", "is_discrete", "is_independent", "has_law"}
)


def _is_conditional(term: Term) -> bool:
    return term.op in ("expectation", "matrix_expectation") and len(term.args) > 1


def _weighted(parts: list[tuple[Term, Term]]) -> Term:
    if parts[0][1].sort is Sort.MATRIX:
        return call("matrix_add", *(call("matrix_scale", *part) for part in parts))
    return add(*(mass * value for mass, value in parts))


def _at(term: Term, values: Values) -> Term:
    found = put(term, values)
    require(not is_random(found), "a random quantity is left")
    return found


def _grouped(sources: list[Term]) -> list[list[Term]]:
    """Those of one name and index are read off one outcome, and the groups are independent."""
    groups: list[list[Term]] = []
    for source in sources:
        gaps = [
            collected(source_index(source) - source_index(group[0])) if group[0].data == source.data else ONE
            for group in groups
        ]
        require(all(gap.op == "num" for gap in gaps), "two indices cannot be told apart")
        if ZERO in gaps:
            groups[gaps.index(ZERO)].append(source)
        else:
            groups.append([source])
    return groups
