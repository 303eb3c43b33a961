"""Things that the kernel tells apart, and that a reader might not."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, pairwise

from symgeo.syntax.formula.abbreviations import definition_name
from symgeo.syntax.formula.sequences import is_index
from symgeo.syntax.latex import latex
from symgeo.terms import Abbreviation, Term, abbreviations_in, order, subterms, transform, unfold
from symgeo.terms.probability import RANGES

_MEANT = {
    "inf": "infinity is oo", "Inf": "infinity is oo", "infinity": "infinity is oo", "infty": "infinity is oo",
    "Pi": "the number is pi", "PI": "the number is pi",
}  # fmt: skip


def told_apart(formulas: Sequence[Term]) -> list[Term]:
    """The formulas, with the same meaning, but no two of their symbols or definitions printed alike."""
    renamed, spelled = _renamed_definitions(formulas), _symbols_to_spell(formulas)
    if not renamed and not spelled:
        return list(formulas)

    def step(node: Term) -> Term:
        if node.op == "named" and node.data in renamed:
            return Term("named", node.args, renamed[node.data])
        return Term("spelled", (node,)) if node in spelled else node

    return [transform(formula, step, tidy=False) for formula in formulas]


def _renamed_definitions(formulas: Sequence[Term]) -> dict[Abbreviation, Abbreviation]:
    """The second `h` becomes `h_2`. One text read for two kinds of argument is one definition."""
    first: dict[str, Abbreviation] = {}
    renamed = {}
    for definition in abbreviations_in(*formulas):
        earlier = first.setdefault(definition.name, definition)
        if earlier.body is not definition.body and _kinds(earlier) == _kinds(definition):
            name = next(name for number in count(2) if (name := f"{definition.name}_{number}") not in first)
            look = definition.latex and f"{{{definition.latex}}}'"
            renamed[definition] = first[name] = replace(definition, name=name, latex=look)
    return renamed


def _kinds(definition: Abbreviation) -> list[tuple[str, tuple[Term, ...]]]:
    return [(parameter.op, parameter.args) for parameter in definition.parameters]


def _symbols_to_spell(formulas: Sequence[Term]) -> set[Term]:
    """Such as `alpha` beside `α`, or `s_1` beside `s[1]`."""
    nodes = dict.fromkeys(node for formula in formulas for node in subterms(formula, bound=True))
    fixed = {node.args[1] for node in nodes if node.operator.binds} | {
        node.args[0] for node in nodes if node.op == "spelled"
    }
    fixed |= {size for node in nodes if node.operator.symbol for size in node.free - {node}}
    looks = {latex(node) for node in nodes if node in fixed or (node.op == "apply" and node.data and node.size <= 3)}
    looks |= {
        definition_name(node.data)
        for node in nodes
        if node.op == "named" and not (node.data.latex or node.data.parameters)
    }
    spelled = set()
    for symbol in sorted((node for node in nodes if node.op == "var" and node not in fixed), key=order):
        if latex(symbol) in looks:
            spelled.add(symbol)
        looks.add(latex(symbol))
    return spelled


def probable_slips(statement: Term, conditions: Sequence[Term]) -> list[str]:
    """Names and conditions that were read by the rules, and were probably meant otherwise."""
    formulas = [unfold(formula) for formula in (statement, *conditions)]
    constrained = frozenset().union(*(condition.free for condition in conditions))
    free = {x.data for formula in formulas for x in formula.free if x.op == "var" and x not in constrained}
    nodes = [node for formula in formulas for node in subterms(formula, bound=True)]
    bases = {node.args[0].data for node in nodes if node.op in ("pow", "log") and node.args[0].op == "var"}
    slips = [f"{name} is a variable here; {_MEANT[name]}" for name in sorted(free & _MEANT.keys())]
    if "e" in free & bases:
        slips.append("e is a variable here; Euler's number is E, or write exp(x)")
    if "I" in free:
        slips.append("I is a real variable here; the identity matrix is eye(d), and there is no imaginary unit")
    return slips + _half_bounded(list(conditions)) + _about_one_index(formulas[0], conditions)


def _about_one_index(statement: Term, conditions: Sequence[Term]) -> list[str]:
    """Beside `sum(a[i], (i, 1, n))`, the condition `a[i] >= 0` has an i of its own."""
    ranges = (node for node in subterms(statement, bound=True) if node.op in RANGES)
    indices = {node.args[1] for node in ranges} - statement.free
    return [
        f"{condition} is about one {index}; for each {index} write all({condition}, ({index}, first, last))"
        for condition in conditions
        for index in sorted(indices & condition.free, key=order)
        if is_index(index, condition)
    ]


def _half_bounded(conditions: list[Term]) -> list[str]:
    """`0 < p, q < 1` bounds p only from below, and q only from above."""
    slips = []
    for first, second in pairwise(conditions):
        if first.op in ("<", "<=") and second.op in ("<", "<="):
            (low, p), (q, high) = first.args, second.args
            others = [condition for condition in conditions if condition not in (first, second)]
            is_alone = all(condition.free.isdisjoint((p, q)) for condition in others)
            if p.op == q.op == "var" and p is not q and not (low.free or high.free) and is_alone:
                interval = f"{'[' if '=' in first.op else '('}{low}, {high}{']' if '=' in second.op else ')'}"
                slips.append(f"{first}, {second} are two conditions; to bound both write {p}, {q} in {interval}")
    return slips
