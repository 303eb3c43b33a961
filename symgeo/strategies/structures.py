"""Explicit cases for the subjects whose symbols are not plain numbers. A new one is added to `STRUCTURES`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.strategies import matrices, measures
from symgeo.strategies.probability import constants
from symgeo.strategies.probability.examples import Examples
from symgeo.strategies.prover import new_search
from symgeo.terms import Term

_MOST_INSTANCES = 48  # of each subject

Instance = dict[Term, Term]


class Structure(NamedTuple):
    """Each function gives nothing for a claim that is not of its subject.

    `instances(claim)` yields explicit values for the subject's symbols: first some that lie in the domain, then some at
    which the statement seems to fail. The kernel checks whatever is made of them.
    `evidence(claim, seed)` is `supported` or `undecided`, from a numerical attempt to refute the claim.
    """

    instances: Callable[[Claim], Iterator[Instance]]
    evidence: Callable[[Claim, int], Verdict | None]


LAWS = Examples(lambda: new_search(seconds=float("inf")))
# An earlier subject has the last word on a symbol, and the first on the evidence.
STRUCTURES = (
    Structure(constants.instances, lambda claim, seed: None),
    Structure(LAWS.instances, LAWS.evidence),
    Structure(matrices.instances, matrices.evidence),
    Structure(measures.instances, measures.evidence),
)


def structured_instances(claim: Claim) -> Iterator[Instance]:
    """Values for all the claim's symbols that are not numbers; one empty choice if it has none."""
    wanted = {symbol for symbol in claim.symbols if symbol.op != "var"}
    if not wanted:
        return iter([{}])
    return (values for values in _extended(claim, {}, STRUCTURES) if wanted <= values.keys())


def _extended(claim: Claim, values: Instance, subjects: Sequence[Structure]) -> Iterator[Instance]:
    if not subjects or values.keys() >= set(claim.symbols):
        yield values
        return
    for more in islice(chain(subjects[0].instances(claim), [{}]), _MOST_INSTANCES):
        yield from _extended(claim, {**more, **values}, subjects[1:])


def evidence(claim: Claim, seed: int) -> Verdict | None:
    return next(filter(None, (subject.evidence(claim, seed) for subject in STRUCTURES)), None)
