"""The use of a definition. One that was given as text is read anew under the declarations of each claim."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from symgeo.errors import InputError
from symgeo.syntax.formula.reader import Reader, Scope, keyword, reads
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import as_name, latex, latex_list, writes_latex
from symgeo.syntax.latex_layout import bracketed
from symgeo.syntax.latex_names import is_harmless, name_latex
from symgeo.syntax.text import ATOM, SUM, Written, name_text, text, writes_text
from symgeo.terms import Abbreviation, Sort, Term, is_random, unfold, var
from symgeo.terms.matrices import RANDOM, sizes


@dataclass(frozen=True)
class Template:
    """A definition whose text has a meaning only once a claim says what its names are, as in `g(x) = norm(x)^2`."""

    name: str
    names: tuple[str, ...]
    tree: Node
    using: tuple[Any, ...] = field(compare=False)
    latex: str = ""
    about: str = ""


def _parameter(name: str, arg: Term) -> Term:
    """A symbol of the argument's kind."""
    if arg.sort is Sort.MATRIX:
        return Term("matrix", (*sizes(unfold(arg)), *([RANDOM] if is_random(arg) else [])), name)
    if arg.operator.symbol:
        return Term(arg.op, arg.args, name)
    return Term("random_variable", (), name) if is_random(arg) else var(name)


def _as_read_here(scope: Scope, definition: Any, args: tuple[Term, ...]) -> Abbreviation:
    if getattr(definition, "tree", None) is None:
        return definition
    parameters = tuple(_parameter(name, arg) for name, arg in zip(definition.names, args, strict=True))
    is_read = not isinstance(definition, Template)
    if is_read and not scope.symbols and parameters == definition.parameters:
        return definition
    key = definition, parameters
    if key not in scope.instances:
        inner = replace(scope, definitions={used.name: used for used in definition.using})
        body = Reader(inner, dict(zip(definition.names, parameters, strict=True))).read(definition.tree)
        if not set(parameters) <= body.free:
            raise InputError(f"each parameter of {definition.name} must be listed once and occur in its formula")
        instance = Abbreviation(definition.name, parameters, body, definition.latex, definition.about)
        scope.instances[key] = definition if is_read and body is definition.body else instance
    return scope.instances[key]


@reads("name", "call", first=True)
def _use(reader: Reader, node: Node) -> Term | None:
    definition = reader.scope.definitions.get(node.text)
    if definition is None or node.text in reader.bound:
        return None
    args = reader.each(part for part in node.parts if not keyword(part))
    if len(args) != len(definition.names):
        node.fail(f"{node.text} takes {len(definition.names)} argument(s), not {len(args)}")
    abbreviation = _as_read_here(reader.scope, definition, args)
    hidden = {symbol.data: symbol for symbol in abbreviation.symbols[len(args) :]}
    for name, value in filter(None, map(keyword, node.parts)):
        if name not in hidden:
            node.fail(f"the formula of {node.text} has no free variable {name!r}")
        hidden[name] = reader.read(value)
    return abbreviation.term(*args, *hidden.values())


@writes_text("named")
def _use_text(term: Term) -> Written:
    shown = [text(arg) for arg in term.args[: len(term.data.parameters)]]
    shown += [f"{name_text(old.data)}={text(new, SUM)}" for old, new in term.data.replaced(term.args)]
    return f"{term.data.name}({', '.join(shown)})" if shown else term.data.name, ATOM


def definition_name(definition: Abbreviation) -> str:
    if definition.latex and not is_harmless(definition.latex):
        raise InputError(
            f"the LaTeX name {definition.latex!r} of {definition.name} may hold only letters, common signs, fonts,"
            " accents and scripts"
        )
    return definition.latex or name_latex(definition.name, upright=True)


@writes_latex("named")
def _use_latex(term: Term) -> Written:
    """Symbols that the definition leaves implicit appear, after a semicolon, only where they are replaced."""
    definition = term.data
    replaced = ", ".join(f"{latex(old)} = {latex(new, SUM)}" for old, new in definition.replaced(term.args))
    inside = "; ".join(filter(None, [latex_list(term.args[: len(definition.parameters)]), replaced]))
    name = definition_name(definition)
    # A name such as a-b must not dissolve into the formula around it.
    if re.search(r"(?<![_^])[-+/=]", re.sub(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]", "", name)):
        name = f"({name})"
    return (name + bracketed(inside), ATOM) if inside else as_name(name)
