"""What the proofs share: how a place in each paper is cited, and how an equation or a printed formula is stated."""

from typing import Any

from sympy import Eq

from symgeo import Claim, Step, derive


def equal(left: Any, right: Any) -> Eq:
    """An equation that SymPy does not try to decide, which would be slow and is the kernel's job."""
    return Eq(left, right, evaluate=False)


def kl_paper(place: str) -> str:
    return f"Information-Geometric Decomposition, {place}"


def risk_paper(place: str) -> str:
    return f"Worked Risk Comparisons, {place}"


def as_printed(id: str, derived: Claim, printed: Any, **options: Any) -> Claim:
    """The claim that a paper's formula is the closed form that was derived from the definitions."""
    start, value = derived.statement.args
    steps = [Step("==", value, "The derived form.", uses=derived), Step("==", printed, "The paper's form.")]
    return derive(id, start, steps, where=list(derived.conditions), expect="proved", **options)
