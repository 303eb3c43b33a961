"""Tells a display that goes on with the one before it. Cut short at the break, that one would seem false."""

import re
from collections.abc import Sequence

from symgeo.syntax.latex_reading.commands import RELATIONS
from symgeo.syntax.latex_reading.tokens import Token

_NO_PROSE = re.compile(r"\s+|\\par|[\d().$]|\\\[|\\begin\{.*\}")  # a typed equation number, and the opening
_SPACING = re.compile(r"\s+|[&~]|\\[,;:! ]|\\q?quad")
_OPERATORS = ("+", "-", r"\times", r"\cdot")


def continues(earlier: Sequence[Token], between: Sequence[Token], later: Sequence[Token]) -> bool:
    if not all(_NO_PROSE.fullmatch(token.text) for token in between):
        return False
    before, after = ([t.text for t in tokens if not _SPACING.fullmatch(t.text)] for tokens in (earlier, later))
    if not (before and after) or before[-1] in (".", ","):
        return False
    if before[-1] in _OPERATORS:
        return True
    # A minus sign may also open an equation of its own.
    return after[0] in _OPERATORS and (after[0] != "-" or RELATIONS.isdisjoint(after))
