"""Certificates as JSON text. Reading executes nothing and trusts nothing: see docs/certificates.md."""

import json
import pkgutil
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from symgeo.claims.claim import Claim
from symgeo.errors import InputError
from symgeo.kernel import rules
from symgeo.kernel.arguments import ArgumentReader, ArgumentWriter, item
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import RULES, Certificate, Rule
from symgeo.kernel.instances import Values
from symgeo.terms import unfold
from symgeo.terms.json_form import TermWriter, read_terms

FORMAT = 1


class Proved(NamedTuple):
    """`proof` is for the claim's `truth_goal`, and `point` for its `domain_goal`."""

    proof: Certificate
    point: Certificate


class Refuted(NamedTuple):
    """`proof` is for the `counterexample_goal` of these values and this way to fail."""

    values: Values
    failure: int
    proof: Certificate


@cache
def rulebook() -> dict[str, Rule]:
    """Every rule of the kernel, by its id."""
    for module in pkgutil.walk_packages(rules.__path__, f"{rules.__name__}."):
        import_module(module.name)
    return {rule.id: rule for rule in RULES}


class _StepWriter:
    """Each distinct sub-certificate becomes one row, after those of its children."""

    def __init__(self, arguments: ArgumentWriter) -> None:
        self.rows: list[Any] = []
        self._arguments = arguments
        self._by_content: dict[str, int] = {}
        self._by_address: dict[int, int] = {}

    def index(self, root: Certificate) -> int:
        pending = [root]
        while pending:
            step = pending[-1]
            # Immutable certificates cannot contain themselves, so this walk ends.
            require(type(step) is Certificate and type(step.children) is tuple, "not a certificate")
            if unwritten := [child for child in step.children if id(child) not in self._by_address]:
                pending += reversed(unwritten)
            else:
                self._by_address[id(pending.pop())] = self._row(step)
        return self._by_address[id(root)]

    def _row(self, step: Certificate) -> int:
        require(step.rule in RULES, "not a rule of the kernel")
        children = [self._by_address[id(child)] for child in step.children]
        row = [step.rule.id, self._arguments.written(step.args), children]
        place = self._by_content.setdefault(repr(row), len(self.rows))
        if place == len(self.rows):
            self.rows.append(row)
        return place


def write_certificate(found: Proved | Refuted, claim: Claim) -> str:
    terms = TermWriter()
    steps = _StepWriter(ArgumentWriter(claim, terms))
    data: dict[str, Any] = {"format": FORMAT, "claim": claim.id, "proof": steps.index(found.proof)}
    if isinstance(found, Proved):
        data["point"] = steps.index(found.point)
    else:
        data["witness"] = {symbol.data: terms.index(unfold(value)) for symbol, value in found.values}
        data["failure"] = found.failure
    return json.dumps(data | {"terms": terms.rows, "steps": steps.rows}, separators=(",", ":")) + "\n"


def read_certificate(text: str, claim: Claim) -> Proved | Refuted:
    """Raises `Rejected` unless the text is well formed. Whether it proves anything is for `check` to say."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise Rejected("it is not JSON") from None
    require(type(data) is dict and type(data.get("format")) is int, "it has no format number")
    require(data["format"] == FORMAT, f"its format is not {FORMAT}")
    require(type(data.get("terms")) is list and type(data.get("steps")) is list, "it lacks terms or steps")
    try:
        terms = read_terms(data["terms"])
    except InputError as error:
        raise Rejected(str(error)) from None
    # Rules know what notation stands for, and would take the notation itself for an unknown function.
    require(not any(term.operator.unfolds and unfold(term) is not term for term in terms), "a term is not unfolded")
    steps = _read_steps(data["steps"], ArgumentReader(claim, terms))
    proof = item(steps, data.get("proof"))
    if "witness" not in data:
        return Proved(proof, item(steps, data.get("point")))
    witness, symbols = data["witness"], claim.symbols
    require(type(witness) is dict and set(witness) == {x.data for x in symbols}, "not one value for each symbol")
    require(type(data.get("failure")) is int, "it does not say how the statement fails")
    return Refuted(tuple((symbol, item(terms, witness[symbol.data])) for symbol in symbols), data["failure"], proof)


def _read_steps(rows: list[Any], reader: ArgumentReader) -> list[Certificate]:
    """A row can name only earlier ones, so no step rests on itself."""
    steps: list[Certificate] = []
    for row in rows:
        match row:
            case [str(name), arguments, list(children)] if name in rulebook():
                rule = rulebook()[name]
                below = tuple(item(steps, child) for child in children)
                steps.append(Certificate(rule, reader.arguments(rule, arguments), below))
            case _:
                raise Rejected(f"step {len(steps)} is not an application of a known rule")
    return steps
