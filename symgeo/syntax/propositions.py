"""Definitions, domains, whole statements and verdicts in print."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from symgeo.syntax.formula.calculus import space_latex, space_text
from symgeo.syntax.latex import RELATION_SIGNS, latex, latex_list
from symgeo.syntax.latex_names import name_latex
from symgeo.syntax.random_witnesses import LATEX, random_parts
from symgeo.syntax.text import LOOSEST, RELATION, SUM
from symgeo.terms import Abbreviation, Term, abbreviations_in, is_random, subterms
from symgeo.terms.matrices import has_matrices


class Stated(Protocol):
    statement: Term
    conditions: tuple[Term, ...]

    @property
    def symbols(self) -> list[Term]: ...


def definition_latex(definition: Abbreviation) -> str:
    written = f"{latex(definition.term())} := {latex(definition.body)}"
    needs = [condition for condition in definition.assumed if condition.free <= set(definition.parameters)]
    return written + (r" \quad\text{for } " + ", ".join(conditions_latex(needs)) if needs else "")


def conditions_latex(conditions: Iterable[Term]) -> list[str]:
    """The conditions, with neighbours such as 0 < p and p < 1 joined into a chain, and the integers listed last."""
    chains: list[str] = []
    integers, last = [], None
    for condition in conditions:
        if condition.op == "integer":
            integers.append(condition.args[0])
            continue
        is_order = condition.op in ("<", "<=", ">", ">=")
        if (
            is_order
            and last
            and last.op[0] == condition.op[0]
            and last.args[1] is condition.args[0]
            and last.args[1].free
        ):
            chains[-1] += f" {RELATION_SIGNS[condition.op]} {latex(condition.args[1], SUM)}"
        else:
            chains.append(latex(condition, RELATION if condition.op in ("either", "implies") else LOOSEST))
        last = condition if is_order else None
    return chains + [rf"{latex_list(integers)} \in \mathbb{{Z}}"] * bool(integers)


def _by_kind(symbols: Iterable[Term]) -> list[list[Term]]:
    kinds: dict[tuple[Any, ...], list[Term]] = {}
    for symbol in symbols:
        kinds.setdefault((symbol.op, symbol.args), []).append(symbol)
    return list(kinds.values())


def domain_latex(proposition: Stated) -> list[str]:
    """The conditions, and of each symbol what its name does not show: its size, and whether it is random."""
    declared = []
    for symbols in _by_kind(proposition.symbols):
        kind, listed = symbols[0], latex_list(symbols)
        random = r"\text{random } " if is_random(kind) else ""
        if kind.op == "field":
            declared.append(rf"{listed} : {space_latex(kind)} \to \mathbb{{R}}")
        elif kind.op == "sequence_of_matrices":
            declared.append(rf"{random}{listed} \text{{ in }} {space_latex(kind)}")
        elif kind.op == "matrix":
            declared.append(rf"{random}{listed} \in {space_latex(kind)}")
        elif random:
            declared.append(random + listed)
    return conditions_latex(proposition.conditions) + declared


def domain_text(proposition: Stated) -> list[str]:
    """Declarations and conditions as formula text, under which the statement's text reads back as it is."""
    formulas = [proposition.statement, *proposition.conditions]
    formulas += [definition.body for definition in abbreviations_in(*formulas)]
    nodes = [node for formula in formulas for node in subterms(formula, bound=True)]
    indexed = {node.args[0] for node in nodes if node.op == "apply" and node.data}
    declared = []
    for symbols in _by_kind(symbol for symbol in proposition.symbols if symbol not in indexed or is_random(symbol)):
        kind = symbols[0]
        is_family = kind.op in ("sequence_of_matrices", "random_function")
        listed = ", ".join(f"{symbol}[1]" if is_family else str(symbol) for symbol in symbols)
        if kind.op in ("function", "field"):
            declared.append(f"function({listed})")
        elif kind.args:
            declared.append(f"{listed} in {space_text(kind)}")
        if is_random(kind):
            declared.append(f"random({listed})")
    return [*declared, *map(str, proposition.conditions)]


def _not_in_tables(witness: Mapping[str, Term]) -> dict[str, Term]:
    return {name: value for name, value in witness.items() if not is_random(value) or has_matrices(value)}


def witness_text(witness: Mapping[str, Term]) -> str:
    """Random variables come first, as tables of outcomes."""
    plain = ", ".join(f"{name} = {value}" for name, value in _not_in_tables(witness).items())
    return "; ".join(filter(None, [*random_parts(witness), plain]))


def witness_latex(verdict: Any) -> list[str]:
    formulas = (verdict.claim.statement, *verdict.claim.conditions)
    spelled = [node for formula in formulas for node in subterms(formula, bound=True) if node.op == "spelled"]
    symbols = {symbol.data: latex(symbol) for symbol in verdict.claim.symbols}
    symbols |= {node.args[0].data: latex(node) for node in spelled}
    witness = verdict.witness or {}
    plain = _not_in_tables(witness)
    parts = [f"{symbols.get(name) or name_latex(name)} = {latex(value, SUM)}" for name, value in plain.items()]
    return [*random_parts(witness, LATEX), *parts]


def proposition_latex(proposition: Stated) -> str:
    statement = latex(proposition.statement)
    conditions = r",\ ".join(domain_latex(proposition))
    return rf"{statement} \qquad\text{{for }} {conditions}" if conditions else statement


def verdict_latex(verdict: Any) -> str:
    point = r",\ ".join(witness_latex(verdict))
    notes = [rf"\text{{ at }} {point}"] * bool(point)
    if verdict.assumes:
        # Notebooks differ in how they read escapes inside \text, so the characters that need one are left out.
        assumed = re.sub(r"[\\{}$%&#^_~<>`]", " ", "; ".join(verdict.assumes))
        notes.append(rf"\text{{, assuming {assumed}}}")
    return rf"\textbf{{{verdict.outcome}}}{''.join(notes)}\text{{:}}\quad {proposition_latex(verdict.claim)}"
