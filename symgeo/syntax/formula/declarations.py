"""Finds what kind of thing each name is, from all the text of a claim, before any of it is read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from symgeo.errors import InputError
from symgeo.syntax.formula.reader import Reader, Scope, conjoined, has_range, listed_together
from symgeo.syntax.formula.trees import Node, Unfit
from symgeo.terms import ONE, Sort, Term, unfold
from symgeo.terms.matrices import RANDOM, sizes
from symgeo.terms.operators.calculus import OPTIMA
from symgeo.terms.operators.probability import LAWS
from symgeo.terms.operators.unknowns import GRADED_PROPERTIES, PLAIN_PROPERTIES

REALS = ("R", "ℝ", "Reals")
AVERAGES = ("E", "𝔼", "Var", "Cov")
PROBABILITIES = ("P", "Pr", "ℙ")
_EVENTS = ("chain", "and", "or", "not", "in")


@dataclass
class _Found:
    shapes: dict[str, Node] = field(default_factory=dict)
    random: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    indexed: set[str] = field(default_factory=set)
    # Declared as `x[t] in R^d`, so that the index picks a member and not an entry.
    families: set[str] = field(default_factory=set)
    measures: set[str] = field(default_factory=set)
    means: dict[str, Node] = field(default_factory=dict)


def is_space(node: Node) -> bool:
    return node.kind == "pow" and node.parts[0].is_name(*REALS)


def is_law(reader: Reader, node: Node) -> bool:
    return reader.calls_built_in(node, *LAWS) or node.is_name("Rademacher")


def is_event(node: Node) -> bool:
    return node.kind in _EVENTS or (node.kind == "call" and node.text in ("all", "implies"))


def is_family(call: Node) -> bool:
    """`independent(X[i], (i, 1, n))` is one, and `independent(X[1], (U, V, W))` has a group of three."""
    if not has_range(call) or call.parts[0].kind in ("name", "brackets"):
        return False
    index = call.parts[1].parts[0]
    mentioned = {node.text for node in call.parts[0].walk() if node.kind in ("name", "quoted")}
    return call.text == "iid" or (index.kind in ("name", "quoted") and index.text in mentioned)


def declared_name(node: Node) -> str | None:
    """The name that `X` or `X[i]` declares."""
    base = node.parts[0] if node.kind == "index" else node
    return base.text if base.kind in ("name", "quoted") else None


def shape_of_space(reader: Reader, space: Node) -> tuple[Term, Term]:
    exponent = space.parts[1]
    nodes = exponent.parts if exponent.kind == "brackets" else [exponent]
    if len(nodes) > 2 or (exponent.kind == "mul" and exponent.typed == "×"):
        exponent.fail("a space is R^d, or R^(n, d) for matrices")
    found = [unfold(size) for size in reader.each(nodes)]
    for size in found:
        if size.sort is not Sort.NUMBER or (size.op == "num" and (size.data < 1 or size.data.denominator > 1)):
            exponent.fail(f"a size is a whole number from 1, unlike {size}")
    return found[0], found[1] if len(found) == 2 else ONE


def declare(scope: Scope, conditions: Iterable[Node], others: Iterable[Node]) -> None:
    """Enter the names of the conditions and the other trees in the scope. Those that it has already stay."""
    conditions, others = listed_together(conditions), list(others)
    trees = [*conditions, *others, *_bodies_used(scope, [*conditions, *others])]
    _refuse_merged_spellings(trees)
    found, reader = _Found(), Reader(scope)
    for condition in conditions:
        _note_condition(found, scope, condition)
    for node in (node for tree in trees for node in tree.walk()):
        _note_use(found, reader, node)
    for name in sorted({*found.shapes, *found.random, *found.functions, *found.indexed, *found.measures}):
        if name not in scope.symbols and name not in scope.definitions:
            scope.symbols[name] = _symbol(found, reader, name)
    for name, mean in found.means.items():
        if name not in found.shapes and (value := reader.read(mean)).sort is Sort.MATRIX:
            kind = "sequence_of_matrices" if name in found.indexed else "matrix"
            scope.symbols[name] = Term(kind, (*sizes(unfold(value)), RANDOM), name)
    scope.sequences |= found.indexed - found.functions
    _find_domains(reader, trees, found.functions)
    # Those parts were read outside their binders, so what they implied may be about a bound variable.
    scope.implied.clear()


def _bodies_used(scope: Scope, trees: list[Node]) -> list[Node]:
    bodies: dict[str, Node] = {}
    pending = list(trees)
    while pending:
        for node in pending.pop().walk():
            tree = getattr(scope.definitions.get(node.text), "tree", None) if node.kind in ("name", "call") else None
            if tree and node.text not in bodies:
                bodies[node.text] = tree
                pending.append(tree)
    return list(bodies.values())


def _refuse_merged_spellings(trees: list[Node]) -> None:
    typed: dict[str, str] = {}
    for node in (node for tree in trees for node in tree.walk() if node.kind == "name" and node.text != "oo"):
        if (first := typed.setdefault(node.text, node.typed)) != node.typed:
            node.fail(f"{first!r} and {node.typed!r} are two forms of one letter; keep to one form, or rename")


def _note_condition(found: _Found, scope: Scope, node: Node) -> None:
    if node.kind == "->":
        if scope.approach:
            node.fail("a claim has one condition of the form x -> a")
        scope.approach = node
    elif node.kind == "call" and node.text == "all" and has_range(node):
        for part in conjoined(node.parts[:1]):
            _note_condition(found, scope, part)
    elif node.kind == "in" and is_space(node.parts[1]):
        name = declared_name(node.parts[0]) or node.fail("only a name, or a name with indices, is declared a vector")
        found.shapes.setdefault(name, node.parts[1])
        if node.parts[0].kind == "index":
            found.families.add(name)


def _random_names(nodes: Iterable[Node]) -> Iterator[str]:
    for node in nodes:
        if node.kind == "brackets":
            yield from _random_names(node.parts)
        elif name := declared_name(node):
            yield name


def _note_use(found: _Found, reader: Reader, node: Node) -> None:
    if node.kind == "index" and (name := declared_name(node)):
        is_probability = name in PROBABILITIES and any(map(is_event, node.parts[1:]))
        if name not in AVERAGES and not is_probability:
            found.indexed.add(name)
    elif node.kind == "method" and (name := declared_name(node.parts[0])):
        found.measures.add(name)
    elif node.kind == "~" and is_law(reader, node.parts[1]):
        found.random.update(_random_names(node.parts[:1]))
        if node.parts[1].text == "MultivariateNormal" and node.parts[1].parts:
            found.means |= dict.fromkeys(_random_names(node.parts[:1]), node.parts[1].parts[0])
    elif reader.calls_built_in(node, "random", "discrete", "independent", "iid"):
        found.random.update(_random_names(node.parts[:1] if is_family(node) else node.parts))
    elif reader.calls_built_in(node, "function", *PLAIN_PROPERTIES, *GRADED_PROPERTIES):
        names = node.parts if node.text == "function" else node.parts[:1]
        found.functions.update(name.text for name in names if name.kind in ("name", "quoted"))


def _symbol(found: _Found, reader: Reader, name: str) -> Term:
    is_random = name in found.random
    if name in found.functions and (is_random or name in found.shapes):
        raise InputError(f"the name {name!r} stands for two different kinds of thing")
    if name in found.shapes:
        kind = "sequence_of_matrices" if name in found.families else "matrix"
        return Term(kind, (*shape_of_space(reader, found.shapes[name]), *([RANDOM] if is_random else [])), name)
    if is_random:
        return Term("random_function" if name in found.indexed else "random_variable", (), name)
    return Term("measure" if name in found.measures else "function", (), name)


def _find_domains(reader: Reader, trees: list[Node], functions: set[str]) -> None:
    """A function is on vectors if it is given one anywhere."""
    for tree in trees:
        for node in tree.walk():
            if node.kind == "call" and node.text in OPTIMA and len(node.parts) == 3:
                with suppress(Unfit):
                    _note_domains(reader.binding(optimised(reader, node)), node.parts[0], functions)
        _note_domains(reader, tree, functions)


def _note_domains(reader: Reader, tree: Node, functions: set[str]) -> None:
    for node in (node for node in tree.walk() if node.kind == "call" and node.parts):
        is_gradient = node.text == "grad" and len(node.parts) == 2
        name = node.parts[0].text if is_gradient else node.text
        if name in functions and (symbol := reader.function(name)) and symbol.op == "function":
            with suppress(Unfit):
                if (point := reader.read(node.parts[-1])).sort is Sort.MATRIX:
                    reader.scope.symbols[name] = Term("field", sizes(unfold(point)), name)


def optimised(reader: Reader, call: Node) -> Term:
    """The symbol of `sup(e, x, condition)`: a real variable, unless the condition declares it a vector."""
    x = reader.variable(call.parts[1])
    for node in conjoined(call.parts[2:]):
        if node.kind == "in" and node.parts[0].text == x.data and is_space(node.parts[1]):
            return Term("matrix", shape_of_space(reader, node.parts[1]), x.data)
    declared = reader.declared(x.data)
    return declared if declared and declared.op == "matrix" and RANDOM not in declared.args else x
