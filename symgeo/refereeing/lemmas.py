"""Further premises for a link: what was stated in other letters, and values of a function that are equal."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product

from symgeo.refereeing.asking import Asking
from symgeo.refereeing.context import Context
from symgeo.refereeing.cues import Role
from symgeo.refereeing.entries import Entry, base_of
from symgeo.refereeing.generality import EXISTENCE
from symgeo.refereeing.kinds import Kinds
from symgeo.refereeing.matching import Binding, canonical, instance, match
from symgeo.refereeing.premises import places
from symgeo.refereeing.questions import Problem
from symgeo.syntax.latex_reading.tokens import spell
from symgeo.syntax.latex_reading.tree import MOMENTS, Node, relation
from symgeo.syntax.latex_reading.writing import describe

_UNKNOWN = ("call", "grad", "opaque", "over", "size", *MOMENTS)
_OF_A_KIND = ("real", "shape", "random", "vector", "matrix")
_MOST_LEMMAS, _MOST_INSTANCES, _MOST_BINDINGS, _MOST_PAIRS, _MOST_BRIDGES = 12, 8, 200, 4, 2
Show = Callable[[Node], Asking[Entry | None]]  # proves a step on the way, with its grounds


def further_premises(context: Context, problem: Problem, show: Show, barred: Collection[Entry]) -> Asking[list[Entry]]:
    link = problem.link
    parts = _unknown_parts(problem.goal) + _unknown_parts(problem.selection.goal)
    stated = (entry for entry in context.statements_at(link) if entry.node and entry.node.op == "relation")
    stated = (entry for entry in stated if not any(part in barred for part in entry.parts or [entry]))
    general = ((entry, _free_letters(entry, link, context)) for entry in stated if entry.node and parts)
    lemmas = list(islice(((entry, letters) for entry, letters in general if letters), _MOST_LEMMAS))
    known = {canonical(entry.node) for entry in problem.facts if entry.node}
    found: list[Entry] = []
    for _ in range(2):  # what one lemma brings in may be the subject of another
        for lemma, binding in _best_bindings(lemmas, parts, problem.kinds):
            assert lemma.node is not None
            node = instance(lemma.node, binding)
            if canonical(node) not in known and len(found) < _MOST_INSTANCES:
                known.add(canonical(node))
                if applied := (yield from _applied(lemma, node, binding, context, problem, show)):
                    found.append(applied)
        parts += [part for entry in found if entry.node for part in _unknown_parts(entry.node)]
    parts += [part for premise in problem.selection.premises for part in _unknown_parts(premise.node)]
    goal = problem.goal
    steps = list(islice(_likely_equal(parts), _MOST_PAIRS))
    for _, known_side, wanted in islice(bridges(problem), _MOST_BRIDGES):
        steps.append(goal.with_args(*(side if side == wanted else known_side for side in goal.args)))
    for step in steps:
        if shown := (yield from show(step)):
            found.append(shown)
    return found


def _unknown_parts(node: Node) -> list[Node]:
    """The outermost, leaving out those that have the index of a sum."""
    found: list[Node] = []
    for part, ranges in places(node):
        is_running = any(variable in part.free for variable, _, _ in ranges)
        if part.op in _UNKNOWN and not is_running and not any(part in outer.walk() for outer in found):
            found.append(part)
    return found


def _free_letters(entry: Entry, link: Entry, context: Context) -> frozenset[Node]:
    """Those that it is stated "for all" of. In a theorem, also those of which no more is said than was understood."""
    assert entry.node is not None
    unknown = _unknown_parts(entry.node)
    heads = {part.head for part in entry.node.walk() if part.op in ("call", "index")}
    heads |= {part.args[0] for part in entry.node.walk() if part.op == "grad"}
    letters = frozenset().union(*(part.free for part in unknown)) - heads
    is_theorem = entry.scope.kind == "theorem" and not entry.role.is_given and entry.scope not in link.scope.chain()
    if EXISTENCE.search(entry.sentence.text):  # what exists may depend on the letters
        return frozenset()
    if not is_theorem:
        return letters & entry.quantified
    said = [other for other in context.beside(entry) if other.node is None and not other.sign]
    if _names_its_values(entry):
        return frozenset()
    introduced = (other for other in context.beside(entry) if other.sign == r"\in" or (other.node and not other.sign))
    declared = {
        name
        for other in introduced
        for name in letters
        if other.latex.startswith(name.text + " ") or (not other.sign and name.text in other.symbols)
    }
    plain = {name for name in letters - entry.quantified if not any(base_of(name) in other.symbols for other in said)}
    outside = [
        e for e in context.mentions(map(base_of, plain), entry) if e.order < entry.order and not e.scope.is_argued
    ]
    tied = {
        letter
        for e in outside
        if e.scope.kind != "definition" and (e.role.is_given or not e.sign)
        for letter in e.symbols
    }
    undecorated = {name for name in plain if name.text == base_of(name) and name.text not in tied}
    return (letters & entry.quantified) | (plain & declared) | undecorated


def _names_its_values(theorem: Entry) -> bool:
    """As where an S-valued X has H(X) <= log |S|, which ties the two letters."""
    for sentence in theorem.scope.sentences:
        for number in re.findall(r"⟨(\d+)⟩-valued", sentence.text):
            written = spell(sentence.formulas[int(number)].tokens)
            if "," in written or written in theorem.symbols:
                return True
    return False


def _best_bindings(
    lemmas: Sequence[tuple[Entry, frozenset[Node]]], parts: list[Node], kinds: Kinds
) -> list[tuple[Entry, Binding]]:
    """First those that bring in the fewest unknowns."""
    ranked: list[tuple[int, int, int, Entry, Binding]] = []
    parts = list(dict.fromkeys(parts))
    present = set(map(canonical, parts))
    for lemma, letters in lemmas:
        assert lemma.node is not None
        patterns = sorted(_unknown_parts(lemma.node), key=lambda part: -len(part.free & letters))
        for binding in islice(_bindings(patterns, parts, letters, {}), _MOST_BINDINGS):
            if set(binding) == letters and _keeps_its_sense(lemma, binding, kinds):
                mentioned = {canonical(instance(pattern, binding)) for pattern in patterns}
                if len(mentioned) == len(set(patterns)):
                    ranked.append((len(mentioned - present), -len(mentioned), len(ranked), lemma, binding))
    return [(lemma, binding) for *_, lemma, binding in sorted(ranked, key=lambda rank: rank[:3])]


def _bindings(patterns: list[Node], parts: list[Node], letters: frozenset[Node], binding: Binding) -> Iterator[Binding]:
    if not patterns or set(binding) == letters:
        yield binding
        return
    if (patterns[0].free & letters) - binding.keys():
        for part in parts:
            if (extended := match(patterns[0], part, letters, binding)) is not None:
                yield from _bindings(patterns[1:], parts, letters, extended)
    yield from _bindings(patterns[1:], parts, letters, binding)


def _keeps_its_sense(lemma: Entry, binding: Binding, kinds: Kinds) -> bool:
    """No value is captured by an operator whose range was not read, and no array stands for a number."""
    assert lemma.node is not None
    changed = {letter: value for letter, value in binding.items() if letter != value}
    ranging = frozenset().union(*(part.args[1].free for part in lemma.node.walk() if part.op == "over"))
    is_captured = any(value.free & (ranging - binding.keys()) for value in changed.values())
    own = Kinds(lemma.vocabulary, lemma.node)
    in_arithmetic = {arg for part in lemma.node.walk() if part.op in ("mul", "div", "pow") for arg in part.args}
    return not is_captured and all(own.of(x) == kinds.of(value) for x, value in changed.items() if x in in_arithmetic)


def _applied(
    lemma: Entry, node: Node, binding: Binding, context: Context, problem: Problem, show: Show
) -> Asking[Entry | None]:
    """The lemma at these values, if each condition under which it was stated is shown to hold at them."""
    changed = {base_of(letter) for letter, value in binding.items() if letter != value}
    grounds: list[Entry] = []
    caveats: list[str] = []
    for condition in context.beside(lemma):
        if not condition.role.is_given or (
            lemma.role.is_given and condition.role is not Role.CASE and not condition.symbols & changed
        ):
            continue
        if condition.node is None:
            if condition.sign not in (r"\in", r"\to", r"\subseteq"):
                return None
            if condition.symbols & changed:
                caveats.append(f"{condition.latex} ({condition.place}) holds for {_described(binding)}")
            continue
        if condition.node.op in _OF_A_KIND or condition.node.text in _OF_A_KIND:
            continue
        needed = instance(condition.node, binding)
        stated = [fact for fact in problem.facts if fact.role.is_given and fact.node and _states(fact.node, needed)]
        shown = stated[0] if stated else (yield from show(needed)) if needed.op in ("relation", "and") else None
        if shown is None:
            return None
        grounds += shown.grounds if shown.role is Role.SHOWN else [shown]
        caveats += shown.caveats
    caveats += [f"{lemma.place} applies with {_described(binding)}"] * bool(changed)
    role = Role.HYPOTHESIS if lemma.role.is_given else lemma.role
    parts = [] if lemma.role.is_given else lemma.parts or [lemma]
    return replace(lemma, node=node, role=role, general={}, parts=parts, grounds=grounds, caveats=caveats)


def _states(fact: Node, needed: Node) -> bool:
    """Functions of separate groups of independent variables are independent."""
    if needed.text == fact.text == "independent" and len(needed.args) > 1:
        groups = [_summands(argument) for argument in needed.args]
        names = [name for group in groups for name in group]
        return len(names) == len(set(names)) and set(names) <= set(fact.args)
    return canonical(fact) == canonical(needed)


def _summands(node: Node) -> set[Node]:
    return set().union(*map(_summands, node.args)) if node.op in ("add", "neg") else {node}


def _described(binding: Binding) -> str:
    return ", ".join(f"{letter.text} = {describe(value)}" for letter, value in binding.items() if letter != value)


def bridges(problem: Problem) -> Iterator[tuple[Entry, Node, Node]]:
    """After L <= A, the link L <= B needs only A <= B. Yields the earlier entry, A and B."""
    goal = problem.goal
    for fact in problem.facts:
        if fact.node is None or fact.node.op != "relation" or "!" in goal.text or fact.node.text == "!=":
            continue
        for mine, theirs in product((0, 1), repeat=2):
            shared, wanted, known = goal.args[mine], goal.args[1 - mine], fact.node.args[1 - theirs]
            is_usable = fact.node.text == "==" or _is_below(fact.node, theirs) == _is_below(goal, mine)
            if is_usable and shared.free and wanted != known and canonical(shared) == canonical(fact.node.args[theirs]):
                yield fact, known, wanted


def _is_below(comparison: Node, side: int) -> bool | None:
    return None if comparison.text == "==" else (comparison.text[0] == "<") == (side == 0)


def _likely_equal(parts: list[Node]) -> Iterator[Node]:
    """As f(x + t(y - x)) and f(ty + (1 - t)x) are."""
    compound = {canonical(part): part for part in parts if any(arg.op in ("add", "mul", "div") for arg in part.args)}
    for first, second in combinations(compound.values(), 2):
        is_alike = (first.op, first.text, first.free) == (second.op, second.text, second.free)
        if is_alike and first.op in ("call", "grad") and first.args[0] == second.args[0]:
            yield relation("==", first, second)
