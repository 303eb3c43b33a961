"""The two papers, how a place in each is cited, and how a printed formula is held against a derived one."""

from typing import Any

from symgeo import Claim, Step, derive


def kl_paper(place: str) -> str:
    return f"Information-Geometric Decomposition, {place}"


def risk_paper(place: str) -> str:
    return f"Worked Risk Comparisons, {place}"


def as_printed(id: str, derived: Claim, printed: Any, **options: Any) -> Claim:
    """The claim that a paper's formula is the closed form that was derived from the definitions."""
    start, value = derived.statement.args
    steps = [Step("==", value, "The derived form.", uses=derived), Step("==", printed, "The paper's form.")]
    return derive(id, start, steps, where=list(derived.conditions), expect="proved", **options)
