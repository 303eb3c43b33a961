"""Verdicts as plain text and plain data, with the steps that they rest on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Outcome, Verdict
from symgeo.syntax import propositions


def tally(verdicts: Iterable[Verdict]) -> str:
    """Such as '3 claims: 2 proved, 1 refuted'."""
    counts = Counter(verdict.outcome for verdict in verdicts)
    listed = ", ".join(f"{counts[outcome]} {outcome}" for outcome in get_args(Outcome) if counts[outcome])
    return f"{counts.total()} claim{'s' * (counts.total() != 1)}: {listed}"


def witness_text(verdict: Verdict) -> str:
    return propositions.witness_text(verdict.witness or {})


def grounds(verdict: Verdict) -> Iterator[str]:
    if verdict.witness:
        yield f"witness: {witness_text(verdict)}"
    if verdict.sides:
        yield "sides: the left is {}, and the right is {}".format(*verdict.sides)
    yield f"reason: {verdict.reason}"
    for assumption in verdict.assumes:
        yield f"assumes: {assumption}"


def reading(claim: Claim) -> Iterator[str]:
    """The claim as it was read."""
    yield f"statement: {claim.statement}"
    if domain := claim.domain_text:
        yield f"where: {', '.join(domain)}"


def explanation(claim: Claim, verdicts: Mapping[Claim, Verdict]) -> Iterator[str]:
    """The statement and the grounds of its verdict, and then those of each step that fell short."""
    yield from reading(claim)
    yield from grounds(verdicts[claim])
    enough = ("proved", "supported") if claim.expect == "holds" else ("proved",)
    for lemma in claim.lemmas:
        if verdicts[lemma].outcome not in enough:
            yield f"{'step' if lemma in claim.steps else 'lemma'} {lemma.id} is {verdicts[lemma].outcome}"
            if lemma in claim.steps:
                yield from (f"  {line}" for line in explanation(lemma, verdicts))


def entry(claim: Claim, verdicts: Mapping[Claim, Verdict]) -> str:
    """One line for a claim that met its expectation, and the whole explanation for one that did not."""
    verdict = verdicts[claim]
    if not verdict.ok:
        head = f"FAIL  {verdict.outcome:9}  {claim.id}  (expected: {claim.expect})"
        return "\n      ".join([head, *explanation(claim, verdicts)])
    point = f"  at {witness_text(verdict)}" if verdict.witness else ""
    assumed = f"  (assumes: {'; '.join(verdict.assumes)})" if verdict.assumes else ""
    return f"ok    {verdict.outcome:9}  {claim.id}{point}{assumed}"


def summary(verdicts: Sequence[Verdict]) -> str:
    unmet = sum(not verdict.ok for verdict in verdicts)
    return f"{tally(verdicts)}; {f'{unmet} not as expected' if unmet else 'all as expected'}"
