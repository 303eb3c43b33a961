"""An equation between matrices that are written out, as one for each entry or block."""

import re
from functools import reduce

from symgeo.refereeing.kinds import MATRIX, NUMBER, Kinds, letter_of
from symgeo.refereeing.reductions import Reduction, product_of, sum_of
from symgeo.syntax.latex_reading.tree import ARRAY, ZERO, Node, combine, negative, relation

BLOCKS = "matrices are added and multiplied block by block"
Blocks = list[list[Node]]


class _NotWrittenOutError(Exception):
    pass


def blockwise(goal: Node, kinds: Kinds) -> Reduction | None:
    if goal.op != "relation" or goal.text != "==":
        return None
    try:
        left, right = (_blocks(side, kinds) for side in goal.args)
        pairs = [pair for rows in zip(left, right, strict=True) for pair in zip(*rows, strict=True)]
    except (_NotWrittenOutError, ValueError):  # zip raises the second where the sizes differ
        return None
    equations = [relation("==", *pair) for pair in pairs if pair[0] != pair[1]]
    return Reduction(combine("and", equations), (), (BLOCKS,)) if equations else None


def _blocks(node: Node, kinds: Kinds) -> Blocks:
    if node.op == "opaque" and re.fullmatch(re.escape(ARRAY) + r"[#&\\]+end\{pmatrix\}", node.text):
        entries = (ZERO if _is_zero(entry, kinds) else entry for entry in node.args)
        return [[next(entries) for _ in range(row.count("#"))] for row in node.text.split("\\\\")]
    match node.op:
        case "neg":
            return [[sum_of(negative(entry)) for entry in row] for row in _blocks(node.args[0], kinds)]
        case "add":
            terms = [_blocks(term, kinds) for term in node.args]
            return [[sum_of(*entries) for entries in zip(*rows, strict=True)] for rows in zip(*terms, strict=True)]
        case "transpose":
            columns = zip(*_blocks(node.args[0], kinds), strict=True)
            return [[x if kinds.of(x) == NUMBER else Node("transpose", (x,)) for x in column] for column in columns]
        case "mul" if arrays := [factor for factor in node.args if kinds.of(factor) != NUMBER]:
            numbers = [factor for factor in node.args if factor not in arrays]
            product = reduce(_product, (_blocks(factor, kinds) for factor in arrays))
            return [[product_of(*numbers, entry) for entry in row] for row in product]
    raise _NotWrittenOutError


def _is_zero(entry: Node, kinds: Kinds) -> bool:
    name = entry.args[0] if entry.op == "transpose" else entry
    return name.op == "symbol" and (letter_of(name) == "0" or (letter_of(name) == "O" and kinds.of(name) == MATRIX))


def _product(left: Blocks, right: Blocks) -> Blocks:
    columns = list(zip(*right, strict=True))
    return [
        [sum_of(*(product_of(*pair) for pair in zip(row, column, strict=True))) for column in columns] for row in left
    ]
