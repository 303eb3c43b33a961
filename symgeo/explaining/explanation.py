"""The argument behind a verdict, as plain text and for a notebook."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, ctx

from symgeo.claims.claim import Citation, Claim
from symgeo.claims.verdict import Verdict
from symgeo.explaining.formulas import Formulas
from symgeo.explaining.narration import Move, Narrator, Piece, indented, listed, say
from symgeo.explaining.nodes import Node
from symgeo.explaining.wordings import WORDINGS
from symgeo.kernel import verdicts
from symgeo.kernel.certificates import Proved, Refuted, read_certificate
from symgeo.strategies.points.numeric import value
from symgeo.syntax.latex import latex
from symgeo.syntax.propositions import verdict_latex
from symgeo.syntax.tidying import length
from symgeo.terms import RELATIONS, Term, call, conjuncts, substitute, unfold

UNCHECKED = "The author's note, not checked: "
_MOST_BULK = 400
_BITS = 128
_DETAILS = (4, 3, 2, 1, 0)


def argument(verdict: Verdict) -> list[Move]:
    """The verdict's own certificate in words, in as much detail as stays short. It leaves out the claim's steps."""
    if verdict.certificate is None:
        return []
    claim, found = verdict.claim, read_certificate(verdict.certificate, verdict.claim)
    if isinstance(found, Proved):
        opening, root = [], Node(verdicts.truth_goal(claim), found.proof)
    else:
        opening, root = list(_witness(claim, found)), _failure(claim, found)
    formulas = Formulas(claim, {} if isinstance(found, Proved) else dict(found.values))
    moves: list[Move] = []
    with suppress(RecursionError):
        for detail in _DETAILS:
            moves = Narrator(claim, formulas, WORDINGS, detail).tell(root)
            if _bulk(moves) <= _MOST_BULK:
                break
    if _bulk(moves) > 3 * _MOST_BULK or not (moves or opening):
        moves = [say("This holds by ", *listed([[method] for method in root.methods] or [["signs and bounds"]]), ".")]
    return [*opening, *moves]


def _bulk(moves: list[Move]) -> int:
    """About how many words and symbols there are to read."""
    pieces = (piece for move in moves for piece in move.pieces)
    return sum(length(piece) if isinstance(piece, Term) else len(_plain(piece).split()) for piece in pieces)


def _failure(claim: Claim, found: Refuted) -> Node:
    """The part of a counterexample's certificate that is about the statement, and not about the domain."""
    root = Node(verdicts.counterexample_goal(claim, found.values, found.failure), found.proof)
    return root.children[-1] if root.name == "logic.each" else root


def _witness(claim: Claim, found: Refuted) -> Iterator[Move]:
    relations = conjuncts(claim.statement)
    place = "The witness meets the conditions. There the" if found.values and claim.conditions else "The"
    if found.failure >= len(relations) or relations[found.failure].op not in RELATIONS:
        yield say(f"{place} statement ", "fails." if found.failure < len(relations) else "is undefined.")
        return
    point = {symbol: unfold(given) for symbol, given in found.values}
    with ctx.workprec(_BITS):
        left, right = (value(substitute(unfold(side), point), {}) for side in relations[found.failure].args)
        shown = [_rounded(number) for number in (left, right, left - right)]
    if None not in shown[:2] and (shown[0] != shown[1] or shown[2] == "0"):
        yield say(f"{place} left side is {shown[0]}, and the right side {shown[1]}.")
    elif shown[2]:
        yield say(f"{place} left side less the right side is {shown[2]}.")
    else:
        yield say(f"{place} relation fails.")


def _rounded(number: arb) -> str | None:
    """Six digits, if they are known."""
    is_known = number.is_zero() or (number.rel_accuracy_bits() >= 30 and 1e-300 < abs(number) < 1e300)
    if not is_known:
        return None
    digits = f"{float(number):.6g}"
    return digits if number == arb(digits) else f"about {digits}"


def _with_steps(verdict: Verdict) -> Iterator[Move]:
    for count, step in enumerate(verdict.steps, 1):
        point = [[call("==", step.claim.symbol(name), given)] for name, given in (step.witness or {}).items()]
        standing = [f" is {step.outcome}", *([" at ", *listed(point, ", ")] if point else []), "."]
        yield say(f"Step {count}: ", step.claim.statement, *(["."] if step.outcome == "proved" else standing))
        if step.claim.about:
            yield Move(1, (UNCHECKED + step.claim.about,))
        yield from indented(_with_steps(step))
    if verdict.certificate is None:
        yield say(f"There is no certificate: {verdict.reason}.")
    elif verdict.steps and verdict.reason == "by its steps":
        yield say("The steps add up to the claim.")
    else:
        yield from argument(verdict)


@dataclass(frozen=True, repr=False)
class Explanation:
    """Prints as indented text, and is typeset in a notebook."""

    verdict: Verdict

    def _lines(self, write: Callable[[Piece], str], bullet: str) -> Iterator[str]:
        for move in _with_steps(self.verdict):
            yield "  " * move.depth + bullet + "".join(map(write, move.pieces))

    def __repr__(self) -> str:
        return "\n".join(self._lines(_plain, ""))

    def _repr_markdown_(self) -> str:
        return "\n".join([f"$\\displaystyle {verdict_latex(self.verdict)}$\n", *self._lines(_markdown, "- ")])


def explain(verdict: Verdict) -> Explanation:
    """The certificate of a verdict as a short argument: which cases, which derivative, which bound."""
    return Explanation(verdict)


def _plain(piece: Piece) -> str:
    if isinstance(piece, Claim | Citation):
        return piece.id if isinstance(piece, Claim) else piece.name
    return str(piece)


def _markdown(piece: Piece) -> str:
    if isinstance(piece, Term):
        return f"${latex(piece)}$"
    return re.sub(r"[\\`*_\[\]<>$&|~#]", lambda found: f"&#{ord(found[0])};", " ".join(_plain(piece).splitlines()))
