"""Finds the instances of the library's theorems that speak of what a goal speaks of."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from symgeo.claims.claim import Theorem, Use
from symgeo.kernel.goals import Goal
from symgeo.strategies.matching import Binding, matches
from symgeo.terms import Term, conjuncts, subterms, unfold

_MOST_INSTANCES = 3  # of each theorem
_MOST_MATCHES = 40


def instances(goal: Goal, theorems: Iterable[Theorem]) -> list[Use]:
    """The parts of the proposition are tried before those of the facts."""
    formulas = (goal.proposition, *goal.context.facts)
    parts = list(dict.fromkeys(part for formula in formulas for part in subterms(formula)))
    asked = set(subterms(goal.proposition))
    found = []
    for theorem in theorems:
        uses = dict.fromkeys(islice(_uses(theorem, parts, asked, goal.context.facts), _MOST_MATCHES))
        found += list(uses)[:_MOST_INSTANCES]
    return found


def _uses(theorem: Theorem, parts: list[Term], asked: set[Term], facts: Sequence[Term]) -> Iterator[Use]:
    symbols = theorem.symbols
    conditions = [part for condition in theorem.conditions for part in conjuncts(unfold(condition))]
    for patterns in theorem.applies_to:
        for binding in _each_somewhere(patterns, parts, {}, asked):
            for complete in _from_facts(conditions, facts, binding):
                if all(symbol in complete for symbol in symbols):
                    yield Use(theorem, tuple((symbol, complete[symbol]) for symbol in symbols))


def _each_somewhere(
    patterns: Sequence[Term], parts: list[Term], binding: Binding, asked: set[Term] | None
) -> Iterator[Binding]:
    """The first pattern must be found in the proposition, and the others there or in the facts."""
    if not patterns:
        yield binding
        return
    for part in parts:
        if (part.op == patterns[0].op or patterns[0].op not in ("add", "mul")) and (asked is None or part in asked):
            for more in matches(patterns[0], part, binding):
                yield from _each_somewhere(patterns[1:], parts, more, None)


def _from_facts(conditions: Sequence[Term], facts: Sequence[Term], binding: Binding) -> Iterator[Binding]:
    """A symbol that the patterns leave open is taken from a fact that has the form of a condition."""
    open_conditions = [condition for condition in conditions if not condition.free <= binding.keys()]
    if not open_conditions:
        yield binding
        return
    # A condition such as `L > 0` fits too many facts to say what L is.
    telling = max(open_conditions, key=lambda condition: (len(condition.free & binding.keys()), condition.size))
    for fact in facts:
        for more in matches(telling, fact, binding):
            yield from _from_facts([other for other in open_conditions if other is not telling], facts, more)
