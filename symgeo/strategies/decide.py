"""Decides one claim in this process."""

from collections.abc import Callable, Mapping

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict


def decide(
    claim: Claim,
    lemmas: Mapping[Claim, Verdict],
    *,
    seconds: float,
    seed: int,
    interim: Callable[[Verdict], None] = lambda verdict: None,
) -> Verdict:
    """Search for about `seconds`. `lemmas` has the verdict of each of `claim.lemmas`.

    `interim` receives the best verdict so far, which stands if the search has to be killed.
    Raises InputError if the domain is empty.
    """
    return Verdict(claim, "undecided", "no method applies")
