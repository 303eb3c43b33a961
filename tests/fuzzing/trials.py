"""One trial of each subject: a random input, what symgeo makes of it, and the evaluator's finding."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import sympy
from formulas import an_expression, words
from oracle import Undefined, Unsure

from fuzzing import of_numbers, of_structures, theorems, typesetting
from fuzzing.forging import forged
from fuzzing.judging import AGREES, UNCHECKED, WRONG, judge_proof, judge_witness, points
from fuzzing.meaning import Point, value
from fuzzing.meaning.core import compared
from symgeo import Claim, InputError, from_latex
from symgeo.running.decide import decide, replay
from symgeo.syntax.parser import parse_expression
from symgeo.terms import subterms

REFUSED = "refused"


class Result(NamedTuple):
    """`outcome` is a verdict's, or says that the input was refused.

    A refuted claim `is_seen` if a proof of it would have been found wrong, which measures the evaluator.
    """

    outcome: str
    finding: str = UNCHECKED
    detail: object = None
    is_seen: bool = False


class Trial(NamedTuple):
    """Two trials are the same if their texts are. `run` takes the CPU seconds that a search may use."""

    text: str
    run: Callable[[float], Result]


def read(text):
    statement, *conditions = text.split("; ")
    return Claim("fuzz", statement, where=conditions)


def verdict_on(claim, seconds):
    """The evidence for `supported` is slow to gather, and is not judged."""
    with patch("symgeo.strategies.structures.evidence", return_value=None):
        return decide(claim, {}, seconds=seconds, seed=0, depth=1)


def judged(verdict, claim, names=None, *, where_defined=False):
    """`claim` says what the verdict's claim should mean, and `names` what its variables are called there."""
    if verdict.outcome == "proved":
        return Result("proved", *judge_proof(claim, where_defined=where_defined))
    if verdict.outcome != "refuted":
        return Result(verdict.outcome)
    witness = {(names or {}).get(name, name): entry for name, entry in verdict.witness.items()}
    if not witness.keys() >= {symbol.data for symbol in claim.symbols}:
        return Result("refuted")
    finding, detail = judge_witness(claim, witness)
    return Result("refuted", finding, detail and f"{detail} at {witness}", judge_proof(claim)[0] == WRONG)


def _plain(text, seconds):
    claim = read(text)
    try:
        return judged(verdict_on(claim, seconds), claim)
    except InputError as error:
        inside = next((at for at in points(claim, 12) if not at.doubts), None)
        return Result(REFUSED, WRONG if inside else AGREES, inside and f"{error}, but not at {inside.values}")


def _known(text, is_true, seconds):
    outcome = verdict_on(read(text), seconds).outcome
    if outcome not in ("proved", "refuted"):
        return Result(outcome)
    return Result(outcome, AGREES if is_true == (outcome == "proved") else WRONG, is_seen=outcome == "refuted")


GENERATORS = {
    "scalars": of_numbers.scalars,
    "derivatives": of_numbers.derivatives,
    "sums": of_numbers.sums,
    "integrals": of_numbers.integrals,
    "limits": of_numbers.limits,
    "sequences": of_structures.sequences,
    "unknown functions": of_structures.unknown_functions,
    "matrices": of_structures.matrices,
    "probability": of_structures.probability,
    "information": of_structures.information,
}


def a_text(random, subject):
    if random.random() < 0.4:
        return theorems.a_changed_theorem(random, subject)
    return GENERATORS[subject](random)


def of_subject(subject, random):
    text = a_text(random, subject)
    return Trial(text, partial(_plain, text))


def of_known_truth(generator, random):
    text, is_true = generator(random)
    return Trial(text, partial(_known, text, is_true))


# Names of functions and notation, names that the prover makes up for itself, and names that look alike.
NAMES = words("""beta gamma zeta lambda P O R I N S e o sup inf exp log sum min Var
h h1 i i1 j k k1 m n t t1 u x x1 x_1 y z d given0 α alpha ℓ l ϑ θ xᵢ xi""")


def _renamed(text, renaming, seconds):
    claim = read(text)
    nodes = [node for term in (claim.statement, *claim.conditions) for node in subterms(term, bound=True)]
    old = sorted({node.data for node in nodes if node.op == "var"} & set(re.findall(r"\w+", text)))
    taken = {node.data for node in nodes if node.operator.symbol} - set(old)
    names = dict(zip(old, (name for name in renaming if name not in taken), strict=False))
    new = re.sub(r'(?<!in )(?<!\.)\b\w+\b(?![(\["])', lambda word: names.get(word[0], word[0]), text)
    result = judged(verdict_on(read(new), seconds), claim, {name: first for first, name in names.items()})
    return result._replace(detail=result.detail and f"{new}: {result.detail}")


def with_unusual_names(random):
    text, renaming = a_text(random, random.choice(list(GENERATORS))), random.sample(NAMES, 16)
    return Trial(f"{text} with {' '.join(renaming[:3])}", partial(_renamed, text, renaming))


ASSUMPTIONS = {"real": "", "positive": "{} > 0", "nonnegative": "{} >= 0", "negative": "{} < 0", "nonzero": "{} != 0"}
ASSUMPTIONS |= {"integer": "{} in Integers"}


def _in_sympy(sides, relation, kinds, seconds):
    """SymPy rewrites as it builds, and may fill a gap or open one. So only its values must be those written."""
    if re.search("[=!]=", " ".join(sides)):
        return Result(REFUSED)  # In a Piecewise, Python would compare the trees and not the values.
    symbols = {name: sympy.Symbol(name, **{kind: True}) for name, kind in kinds.items()}
    known = symbols | {"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}
    try:
        left, right = (sympy.sympify(side, known, rational=True) for side in sides)
        statement = sympy.Rel(left, right, relation, evaluate=False)
    except (TypeError, ValueError, AttributeError, RecursionError):
        return Result(REFUSED)
    if statement.atoms(sympy.core.function.AppliedUndef):
        return Result(REFUSED)
    conditions = [
        ASSUMPTIONS[kind].format(name) for name, kind in kinds.items() if symbols[name] in statement.free_symbols
    ]
    written = read(of_structures.claim(f"{sides[0]} {relation} {sides[1]}", *conditions))
    if {symbol.data for symbol in written.symbols} != set(map(str, statement.free_symbols)):
        return Result(REFUSED)
    verdict = verdict_on(Claim("fuzz", statement), seconds)
    return judged(verdict, verdict.claim if "is undefined" in verdict.reason else written, where_defined=True)


def of_sympy_objects(random):
    sides = [an_expression(random, random.randint(1, most)) for most in (5, 3)]
    if random.random() < 0.5:
        law = random.choice([law for law in of_numbers.LAWS if " == " in law])
        sides = law.format(*(f"({an_expression(random, random.randint(1, 2))})" for _ in "12")).split(" == ")
    relation = random.choice(of_numbers.RELATIONS)
    kinds = {"n": "integer"} | {name: random.choice(list(ASSUMPTIONS)) for name in "xy"}
    used = [f"{kind} {name}" for name, kind in kinds.items() if re.search(rf"\b{name}\b", " ".join(sides))]
    return Trial(f"{sides[0]} {relation} {sides[1]} for {used}", partial(_in_sympy, sides, relation, kinds))


def _replayed(twin, certificate, _):
    verdict = replay(twin, {}, certificate=certificate)
    return judged(verdict, twin) if verdict.outcome != "undecided" else Result("rejected")


def forgeries(random, seconds, count=240):
    """Trials that offer one claim's certificate, changed or not, for claims near it."""
    text = random.choice(theorems.by_subject()[random.choice(list(theorems.SUBJECTS))])
    text = random.choice([text, text, theorems.changed(random, text)])
    with suppress(InputError):
        verdict = verdict_on(read(text), seconds)
        for _ in range(count // 3 if verdict.certificate else 0):
            near = theorems.changed(random, text)
            with suppress(InputError):
                twin = read(near)
                for _ in range(3 if near != text else 0):
                    certificate = forged(random, verdict.certificate, verdict.claim, twin)
                    yield Trial(f"{near} by {certificate}", partial(_replayed, twin, certificate))


POINT = dict(zip(typesetting.LETTERS, map(Fraction, words("7/5 2/3 3 5/7 11/4 13/9 3/11")), strict=True))


def _value_of(text):
    with suppress(Undefined):
        return value(parse_expression(text), Point(POINT))
    return None


def _reading(formula, _):
    reading = from_latex(formula.latex)
    try:
        found, meant = _value_of(reading), _value_of(formula.text)
    except KeyError:
        return Result("read", WRONG, reading)
    except Unsure:
        return Result("read")
    if found is None and meant is None:
        return Result("read")
    is_same = None not in (found, meant) and compared(found, meant, "==", Point({}))
    return Result("read", AGREES if is_same else WRONG, f"{reading} for {formula.text}")


def of_latex(random):
    formula = typesetting.a_formula(random, random.randint(2, 7))
    return Trial(formula.latex, partial(_reading, formula))


def _single(make):
    return lambda random, _: [make(random)]


# Each takes a `Random` and the seconds that a search may use, and gives some trials.
SUBJECTS = {subject: _single(partial(of_subject, subject)) for subject in GENERATORS} | {
    "orders": _single(partial(of_known_truth, of_numbers.orders)),
    "optima": _single(partial(of_known_truth, of_numbers.optima)),
    "unusual names": _single(with_unusual_names),
    "SymPy objects": _single(of_sympy_objects),
    "forged certificates": forgeries,
    "LaTeX readings": _single(of_latex),
}


def result_of(trial, seconds):
    try:
        return trial.run(seconds)
    except InputError:
        return Result(REFUSED)
