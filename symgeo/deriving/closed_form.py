"""The closed form of an expression, with the derivation that proves it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sympy

from symgeo.claims.claim import Claim
from symgeo.claims.derivation import Step, derive
from symgeo.claims.document import arrange
from symgeo.claims.verdict import Verdict
from symgeo.deriving.lines import proposals
from symgeo.errors import InputError
from symgeo.running import runner
from symgeo.syntax.latex import latex
from symgeo.syntax.propositions import verdict_latex
from symgeo.syntax.sympy_bridge import from_sympy, to_sympy
from symgeo.terms import Term, is_random

_ID = "closed-form"


class Stage(NamedTuple):
    """A line of a derivation as a SymPy object, the move that led to it, and the verdict on that move."""

    expression: Any
    why: str
    verdict: Verdict


@dataclass(frozen=True)
class ClosedForm:
    """`verdict` is on the equation between the expression and `value`, which is None if none was found.

    A value whose verdict is `supported` has no proof. Only a proved one converts to SymPy by itself.
    """

    value: Any
    verdict: Verdict
    steps: tuple[Stage, ...] = ()

    @property
    def text(self) -> str | None:
        """The value as formula text."""
        return None if self.value is None else str(self.verdict.claim.statement.args[1])

    def record(self) -> dict[str, Any]:
        """The result as plain data, as `--json` prints it."""
        steps = [
            {"to": str(step.verdict.claim.statement.args[1]), "why": step.why, "verdict": step.verdict.outcome}
            for step in self.steps
        ]
        kept = ("where", "verdict", "assumes", "witness", "reason")
        full = self.verdict.record()
        expression = str(self.verdict.claim.statement.args[0])
        return {"expression": expression, "value": self.text, **{key: full[key] for key in kept}, "steps": steps}

    def _sympy_(self) -> Any:
        if self.verdict.outcome != "proved":
            raise InputError(f"no closed form was proved: {self.verdict.reason}")
        return self.value

    def __repr__(self) -> str:
        return repr(self.verdict) if self.value is None else f"{self.text}  ({self.verdict.outcome})"

    def _repr_latex_(self) -> str:
        if self.value is None:
            start = latex(self.verdict.claim.statement.args[0])
            return rf"$\displaystyle \textbf{{no closed form}}\text{{:}}\quad {start}$"
        return f"$\\displaystyle {verdict_latex(self.verdict)}$"


def closed_form(
    expression: Any,
    *,
    where: Any = (),
    integer: Any = (),
    define: Any = (),
    timeout: float = runner.TIMEOUT,
    seed: int = 0,
) -> ClosedForm:
    """Evaluate the integrals, sums, limits, derivatives, expectations and optima of an expression, and simplify it.

    The other arguments are those of `check`.
    """
    runner.check_options(timeout, seed, None)
    options = {"where": where, "integer": integer, "define": define}
    try:
        results = []
        for derivation in _derivations(_ID, expression, timeout, options):
            results.append(_decided(derivation, _symbols(expression), timeout, seed))
            if results[-1].verdict.outcome == "proved":
                return results[-1]
        supported = [result for result in results if result.verdict.outcome == "supported"]
        return supported[0] if supported else _nothing(_existence(_ID, expression, options), timeout, seed)
    except InputError as error:
        raise InputError(re.sub(rf"^claim '{_ID}[.0-9]*': ", "", str(error))) from None


def derive_closed_form(id: str, expression: Any, **options: Any) -> Claim:
    """The derivation of a closed form as a claim, to be decided like any other. The options are those of `derive`.

    The proposed value is the right side of the claim's `relation`.
    """
    for derivation in _derivations(id, expression, runner.MOST_SECONDS, options):
        return derivation
    raise InputError(f"claim {id!r}: no closed form was found")


def _existence(id: str, expression: Any, options: dict[str, Any]) -> Claim:
    """The claim that the expression equals itself, which says that it is defined."""
    domain = {name: options[name] for name in ("where", "integer", "define", "hints") if name in options}
    (itself,) = derive(id, expression, [Step("==", expression)], **domain).steps
    if is_random(itself.statement.args[0]) or itself.statement.op not in ("==", "is_equal"):
        raise InputError("the expression is random, and has no one value; ask for its mean, as in E[X^2]")
    return itself._with(id=id)


def _derivations(id: str, expression: Any, seconds: float, options: dict[str, Any]) -> Iterator[Claim]:
    domain = _existence(id, expression, options)
    for lines in proposals(domain.statement.args[0], domain, seconds):
        steps = [Step("==", line.expression, line.why) for line in lines]
        yield derive(id, expression, steps, **options)


def _run(claim: Claim, timeout: float, seed: int) -> dict[Claim, Verdict]:
    return runner.run(arrange({claim: ""}), [claim], timeout=timeout, seed=seed, jobs=1)


def _symbols(expression: Any) -> dict[Term, Any]:
    """The caller's own symbols, so that the value can be compared with the caller's formulas."""
    symbols = (each for each in getattr(expression, "free_symbols", ()) if isinstance(each, sympy.Symbol))
    return {from_sympy(symbol): symbol for symbol in symbols}


def _decided(derivation: Claim, symbols: dict[Term, Any], timeout: float, seed: int) -> ClosedForm:
    def right_side(claim: Claim) -> Any:
        return to_sympy(claim.statement.args[1], evaluate=True, symbols=symbols)

    verdicts = _run(derivation, timeout, seed)
    steps = tuple(Stage(right_side(step), step.about, verdicts[step]) for step in derivation.steps)
    return ClosedForm(right_side(derivation), verdicts[derivation], steps)


def _nothing(existence: Claim, timeout: float, seed: int) -> ClosedForm:
    """Says why, if the expression has no value at some point of the domain."""
    verdict = _run(existence, timeout, seed)[existence]
    if verdict.outcome == "refuted":
        reason = verdict.reason.partition("; ")[0].replace("a side", "the expression", 1)
        return ClosedForm(None, replace(verdict, reason=reason))
    return ClosedForm(None, Verdict(existence, "undecided", "no closed form was found"))
