"""Decimals in a paper are rounded."""

import re

from symgeo.refereeing.evaluation import UNDEFINED, NoValueError
from symgeo.refereeing.questions import Question
from symgeo.syntax.latex_reading.tree import Node, apply, negative, number, relation

_CARRIED = 0.05  # how far the rounding of several numbers might carry a result, as a share of it


def rounded(goal: Node) -> Node:
    """`x = 2.72` says that x rounds to 2.72."""
    for decimal, other in (goal.args[::-1], goal.args):
        digits = re.fullmatch(r"\d*\.(\d+)", (negative(decimal) if decimal.op == "neg" else decimal).text)
        if goal.text == "==" and digits and other.op != "number":
            half_unit = number(f"0.{'0' * len(digits[1])}5")
            return relation("<=", apply("abs", Node("add", (other, negative(decimal)))), half_unit)
    return goal


def is_beyond_rounding(question: Question) -> bool:
    """Whether the two sides are too far apart for rounding or truncation to explain it."""
    written = question.problem.link.node
    statement = question.restated(written) if written else None
    numbers = [part.text for part in statement.walk() if part.op == "number"] if statement else []
    decimals = [text for text in numbers if len(text.partition(".")[2].lstrip("0")) > (len(numbers) > 2)]
    if statement is None or not decimals:
        return True
    try:
        left, right = (question.look.failed[0].evaluate(side) for side in statement.args)
        is_result = len(decimals) == 1 and rounded(statement) != statement
        room = 10.0 ** -len(decimals[0].partition(".")[2]) if is_result else _CARRIED * max(abs(left), abs(right))
        return abs(left - right) > room
    except (*UNDEFINED, NoValueError):
        return False
