"""Goals, rules and certificates.

A goal says: at every point where the facts of its context hold, its proposition does. The propositions are

    a < b, a == b, ...   true wherever both sides are defined
    integer(a)           a whole number wherever it is defined
    and, or, forall      of such propositions; a `forall` has whole ends wherever they are defined
    defined(a)           every part of a is defined, real and finite
    undefined(a)         some part of a is not
    valid(p)             defined(p) and p
    evaluates(a, b)      wherever b is defined, a is defined and equals b
    exists(p)            valid(p) for some values of the symbols that the context does not mention
    throughout(i)        the body of the integral i, a proposition, holds all along its closed range
    false                no point satisfies the context

A rule reduces a goal to obligations, or raises `Rejected`. It checks what it is given and never searches.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from symgeo.claims.claim import Use
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.terms import IllFormed, Operand, Term, call

FALSE = Term("false")


class Goal(NamedTuple):
    context: Context
    proposition: Term

    def then(self, proposition: Term, *facts: Term) -> Goal:
        """Another goal in this context, with further facts that are defined and true there."""
        return Goal(self.context.given(*facts) if facts else self.context, proposition)

    def about(self, op: str) -> tuple[Term, ...]:
        """The arguments of the proposition, which must be of this kind."""
        require(self.proposition.op == op, f"the goal is not of the kind {op}")
        return self.proposition.args


@dataclass(frozen=True)
class Cites:
    """A known theorem, or a trusted program, that a rule rests on. It is listed under `assumes`."""

    name: str


Obligation: TypeAlias = Goal | Cites | Use


@dataclass(frozen=True, eq=False)
class Rule:
    """`method` is how a reader is told of the rule; bookkeeping has none."""

    reduce: Callable[..., Iterable[Obligation]]
    method: str

    @property
    def name(self) -> str:
        return self.reduce.__name__

    @property
    def id(self) -> str:
        """What stored certificates call the rule. After a rule or its file is renamed, they must be found again."""
        return f"{self.reduce.__module__.rpartition('.')[2]}.{self.name}"


RULES: list[Rule] = []


def rule(method: str = "") -> Callable[[Callable[..., Iterable[Obligation]]], Rule]:
    def register(reduce: Callable[..., Iterable[Obligation]]) -> Rule:
        if not reduce.__module__.startswith("symgeo.kernel.rules."):
            raise TypeError("only the kernel defines rules")
        made = Rule(reduce, method)
        if any(other.id == made.id for other in RULES):
            raise TypeError(f"two rules are called {made.id}")
        RULES.append(made)
        return made

    return register


class Certificate(NamedTuple):
    """A rule, its arguments, and one certificate for each goal that it leaves, in order."""

    rule: Rule
    args: tuple[Hashable, ...] = ()
    children: tuple[Certificate, ...] = ()


def obligations(applied: Rule, goal: Goal, args: tuple[Hashable, ...]) -> tuple[Obligation, ...]:
    require(applied in RULES, "not a rule of the kernel")
    try:
        return tuple(applied.reduce(goal, *args) or ())
    except IllFormed as error:
        raise Rejected(str(error)) from None


class Grounds(NamedTuple):
    """What a checked certificate rests on, in order of first use."""

    methods: tuple[str, ...]
    cited: tuple[str, ...]
    uses: tuple[Use, ...]


def check(goal: Goal, certificate: Certificate) -> Grounds:
    """Raises `Rejected` unless the certificate proves the goal from its grounds."""
    methods: list[str] = []
    rests_on: list[Obligation] = []
    pending, seen = [(goal, certificate)], set()
    while pending:
        goal, certificate = pending.pop()
        if (goal, id(certificate)) in seen:
            continue
        seen.add((goal, id(certificate)))
        # Immutable certificates cannot contain themselves, so this walk is well-founded.
        require(type(certificate) is Certificate and type(certificate.children) is tuple, "not a certificate")
        left = obligations(certificate.rule, goal, certificate.args)
        subgoals = [item for item in left if isinstance(item, Goal)]
        if len(subgoals) != len(certificate.children):
            raise Rejected(f"{certificate.rule.name} leaves {len(subgoals)} goals, not {len(certificate.children)}")
        methods.append(certificate.rule.method)
        rests_on += left
        pending += reversed(list(zip(subgoals, certificate.children, strict=True)))
    return Grounds(
        tuple(dict.fromkeys(filter(None, methods))),
        tuple(dict.fromkeys(item.name for item in rests_on if isinstance(item, Cites))),
        tuple(dict.fromkeys(item for item in rests_on if isinstance(item, Use))),
    )


def defined(term: Term) -> Term:
    return Term("defined", (term,))


def undefined(term: Term) -> Term:
    return Term("undefined", (term,))


def valid(proposition: Term) -> Term:
    return Term("valid", (proposition,))


def evaluates(term: Term, value: Operand) -> Term:
    return call("evaluates", term, value)


def integer(term: Term) -> Term:
    return Term("integer", (term,))
