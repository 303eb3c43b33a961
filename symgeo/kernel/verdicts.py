"""The only place where a `proved` or `refuted` verdict is made."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from symgeo.claims.claim import Citation, Claim, Theorem
from symgeo.claims.verdict import Verdict
from symgeo.kernel.certificates import Proved, Refuted, read_certificate, write_certificate
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Certificate, Goal, Grounds, check, undefined, valid
from symgeo.kernel.instances import Values, admissibility
from symgeo.kernel.linear import negation
from symgeo.kernel.rules.logic import lemma_values
from symgeo.kernel.rules.points import exists
from symgeo.library import certificate_path
from symgeo.terms import Term, conjunction, conjuncts, substitute, unfold, up_to_renaming


def truth_goal(claim: Claim) -> Goal:
    return Goal(Context.of(map(unfold, claim.conditions)), valid(unfold(claim.statement)))


def domain_goal(claim: Claim) -> Goal:
    return Goal(Context(), exists(conjunction(map(unfold, claim.conditions))))


def failures(statement: Term) -> list[Term]:
    """Propositions each of which says that the statement does not hold. Other kinds of statement have `fails`."""
    parts = conjuncts(statement)
    opposites = [valid(negation(part)) if part.op[0] in "<>=!" else Term("fails", (part,)) for part in parts]
    return [*opposites, undefined(statement)]


def counterexample_goal(claim: Claim, values: Values, failure: int) -> Goal:
    """The values are a point of the domain, where the statement fails in the given way."""
    require({symbol for symbol, _ in values} == set(claim.symbols), "not one value for each symbol")
    require(not any(value.free for _, value in values), "a value is not explicit")
    point = tuple((unfold(symbol), unfold(value)) for symbol, value in values)
    conditions = [valid(substitute(unfold(condition), dict(point))) for condition in claim.conditions]
    ways = failures(unfold(claim.statement))
    require(0 <= failure < len(ways), "no such way to fail")
    failed = substitute(ways[failure], dict(point))
    return Goal(Context(), Term("and", (*admissibility(claim, point, total=True), *conditions, failed)))


def _listed(methods: tuple[str, ...]) -> str:
    return " and ".join(filter(None, [", ".join(methods[:-1]), *methods[-1:]]))


def _assumed(claim: Claim, grounds: Grounds, lemmas: Mapping[Claim, Verdict]) -> list[str]:
    names = [*claim.assumes]
    stated = set(map(up_to_renaming, conjuncts(unfold(claim.statement))))
    own = set(claim.lemmas)
    for use in grounds.uses:
        if isinstance(use.lemma, Theorem):
            names += _behind(use.lemma)
        elif isinstance(use.lemma, Citation):
            require(any(use.lemma is listed.lemma for listed in claim.uses), "the claim does not cite that theorem")
            instance = substitute(unfold(use.lemma.statement), dict(lemma_values(use)))
            require(not stated <= set(map(up_to_renaming, conjuncts(instance))), "a claim cannot cite itself")
            names.append(use.lemma.name)
        else:
            require(use.lemma in own, "the claim does not use that lemma")
    for lemma in claim.lemmas:
        verdict = lemmas.get(lemma)
        if verdict is None or verdict.claim is not lemma or verdict.outcome != "proved":
            require(False, f"the lemma {lemma.id} is not proved")
        else:
            names += verdict.assumes
    return [*names, *grounds.cited]


@cache
def _behind(theorem: Theorem) -> tuple[str, ...]:
    """What a theorem of the library assumes: itself, unless its certificate replays. That uses only earlier ones."""
    with suppress(OSError, ValueError, Rejected):
        verdict = checked(theorem.claim, certificate_path(theorem.id).read_text(encoding="utf-8"), {})
        if verdict.outcome == "proved":
            return verdict.assumes
    return (theorem.name,)


def proved(claim: Claim, proof: Certificate, point: Certificate, lemmas: Mapping[Claim, Verdict]) -> Verdict:
    """`proof` is for `truth_goal`, and `point` for `domain_goal`: an empty domain is never a proof."""
    return checked(claim, write_certificate(Proved(proof, point), claim), lemmas)


def refuted(claim: Claim, values: Values, failure: int, certificate: Certificate) -> Verdict:
    """`certificate` is for `counterexample_goal`."""
    return checked(claim, write_certificate(Refuted(values, failure, certificate), claim), {})


def checked(claim: Claim, certificate: str, lemmas: Mapping[Claim, Verdict]) -> Verdict:
    """The verdict that a certificate's JSON text establishes, or `Rejected`.

    What a search has just found comes this way too, so a verdict is the same whether it was stored or not.
    """
    found = read_certificate(certificate, claim)
    verdict = _proved(claim, *found, lemmas) if isinstance(found, Proved) else _refuted(claim, *found)
    return replace(verdict, certificate=certificate)


def _proved(claim: Claim, proof: Certificate, point: Certificate, lemmas: Mapping[Claim, Verdict]) -> Verdict:
    require(claim.experiment is None, "a measured quantity has no proof")
    require(not check(domain_goal(claim), point).uses, "the domain must be shown to have a point without lemmas")
    grounds = check(truth_goal(claim), proof)
    assumes = tuple(dict.fromkeys(_assumed(claim, grounds, lemmas)))
    theorems = [use.lemma.name for use in grounds.uses if isinstance(use.lemma, Theorem)]
    methods = ["its steps"] if claim.steps else []
    if claim.uses and len(grounds.uses) > len(theorems):
        methods.append("the statements that it uses")
    listed = _listed(tuple(dict.fromkeys([*methods, *theorems, *grounds.methods])))
    return Verdict(claim, "proved", f"by {listed or 'signs and bounds'}", assumes)


def _refuted(claim: Claim, values: Values, failure: int, certificate: Certificate) -> Verdict:
    require(claim.experiment is None, "a measured quantity has no exact counterexample")
    goal = counterexample_goal(claim, values, failure)
    grounds = check(goal, certificate)
    require(not grounds.uses, "a counterexample must be checked without lemmas")
    cause = "a side is undefined" if goal.proposition.args[-1].op == "undefined" else "the statement is false"
    place = " at the witness" * bool(values)
    return Verdict(
        claim,
        "refuted",
        f"{cause}{place}, by {_listed(grounds.methods) or 'signs and bounds'}",
        (*claim.assumes, *grounds.cited),
        {symbol.data: dict(values)[symbol] for symbol in claim.symbols},
    )
