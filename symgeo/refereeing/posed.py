"""A claim as the text that the prover is given."""

from dataclasses import dataclass

from symgeo.syntax.latex_reading.tree import Node


@dataclass(frozen=True)
class Posed:
    statement: str
    where: tuple[str, ...]
    integer: tuple[str, ...]


def conjuncts(node: Node) -> list[Node]:
    return [part for arg in node.args for part in conjuncts(arg)] if node.op == "and" else [node]
