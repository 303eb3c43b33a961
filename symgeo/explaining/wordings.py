"""What is said of the main rules. A wording takes the narrator, the node, and the rule's arguments that it names."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

from symgeo.claims.claim import Use
from symgeo.explaining.narration import ROUTINE, Move, Moves, Narrator, Piece, Wording, indented, listed, say
from symgeo.explaining.nodes import Node
from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.linear import difference
from symgeo.syntax.tidying import length
from symgeo.terms import ONE, ZERO, Term, call, conjuncts, is_infinite, mul, substitute

WORDINGS: dict[str, Wording] = {}
_IMMEDIATE = "This is immediate."
_FROM_FACTS = "This follows from the facts at hand."
_SIGNS = {
    ">": "positive",
    ">=": "never negative",
    "==": "zero",
    "!=": "not zero",
    "<": "negative",
    "<=": "never positive",
}
_SHOW_THEIR_FORMULA = ("Consider ", "The difference factors as ")
_MOST_CASES = 4
_DIGITS = 8
_LONGEST_LEMMA = 30


def _words_for(*rules: str) -> Any:
    def register(wording: Wording) -> Wording:
        WORDINGS.update(dict.fromkeys(rules, wording))
        return wording

    return register


@_words_for("logic.each")
def _each(narrator: Narrator, node: Node) -> Moves:
    if len(node.children) == 1:
        yield from narrator.tell(node.children[0])
        return
    told = {tuple(narrator.tell(child)) for child in node.children} - {()}
    if len(told) == 1 and len(moves := told.pop()) == 1 and all(isinstance(piece, str) for piece in moves[0].pieces):
        yield from moves
        return
    for count, child in enumerate(node.children, 1):
        if narrator.tell(child):
            yield from narrator.below(["Show ", *narrator.aim(child, f"part {count}"), "."], child, _FROM_FACTS)


@_words_for("logic.lemma")
def _lemma(narrator: Narrator, node: Node, use: Use) -> Moves:
    """A run of lemmas makes one sentence. The steps of a derivation are told by themselves."""
    cited: list[list[Piece]] = []
    while node.name == "logic.lemma":
        use = node.arguments["use"]
        if use.lemma not in narrator.claim.steps:
            cited.append([use.lemma, *_instance(narrator, use)])
        node = node.children[-1]
    if cited:
        yield say("Apply ", *listed(cited), ".")
    yield from narrator.tell(node)


def _instance(narrator: Narrator, use: Use) -> list[Piece]:
    values = {old: narrator.formulas.with_names(new) for old, new in use.values}
    statement = substitute(use.lemma.statement, values)
    if len(conjuncts(statement)) == 1 and length(statement) <= _LONGEST_LEMMA:
        return [" (", statement, ")"]
    changed = [[call("==", old, new)] for old, new in values.items() if old is not new and old.op == "var"]
    short = [each for each in changed if length(each[0]) <= _LONGEST_LEMMA]
    return [" (at ", *listed(short, ", "), ")"] if short and len(short) == len(use.values) <= 3 else []


@_words_for("logic.cases")
def _cases(narrator: Narrator, node: Node, condition: Term) -> Moves:
    holds, fails = node.children[-2:]
    yield from narrator.below(
        ["Suppose that ", narrator.formula(node, condition, "one case holds"), "."], holds, _IMMEDIATE
    )
    if fails.name == "logic.cases":
        first, *rest = narrator.tell(fails)
        yield from (say("Otherwise, suppose that ", *first.pieces[1:]), *rest)
    else:
        facts = [narrator.aim_of(fails, fact) for fact in node.new_facts(fails)]
        yield from narrator.below(["Otherwise ", *listed(facts), "."] if facts else ["Otherwise:"], fails, _IMMEDIATE)


@_words_for("logic.whole_cases")
def _whole_cases(narrator: Narrator, node: Node, term: Term, first: int, last: int) -> Moves:
    subject = narrator.formula(node, term, "a whole number")
    if last - first >= _MOST_CASES:
        methods = listed([[method] for method in node.methods[1:]] or [["computing"]])
        yield say("Check each whole value of ", subject, f" from {first} to {last}, by ", *methods, ".")
        return
    for value, child in zip(range(first, last + 1), node.children[1:], strict=True):
        yield from narrator.below(["Suppose that ", subject, f" is {value}."], child, _IMMEDIATE)


@_words_for("logic.contradicts")
def _contradicts(narrator: Narrator, node: Node, fact: Term) -> Moves:
    yield say("The other facts contradict ", narrator.formula(node, fact, "one of them"), ", so this cannot happen.")
    yield from narrator.tell(node.children[-1])


def _methods(*nodes: Node) -> list[Piece]:
    """The methods of some proofs, of which exact algebra goes without saying if there is another."""
    found = list(dict.fromkeys(method for node in nodes for method in node.methods))
    named = [method for method in found if method not in ROUTINE] or found or ["signs and bounds"]
    return listed([[method] for method in named])


def _enclosure(narrator: Narrator, node: Node, fact: Term) -> list[Piece]:
    """Two bounds on one number, whose long fractions are rounded outwards."""
    bounds = [part.args if part.op[0] == "<" else part.args[::-1] for part in conjuncts(fact) if part.op[0] in "<>"]
    lows = [(low.data, term) for low, term in bounds if low.op == "num"]
    highs = [high.data for term, high in bounds if high.op == "num" and term is lows[0][1]] if lows else []
    if len(conjuncts(fact)) != 2 or not highs:
        return []
    ends = ((lows[0][0], ROUND_FLOOR), (highs[0], ROUND_CEILING))
    low, high = (Context(_DIGITS, mode).divide(end.numerator, end.denominator) for end, mode in ends)
    return [narrator.formula(node, lows[0][1], "a number"), f" lies between {low} and {high}"]


@_words_for("logic.have")
def _have(narrator: Narrator, node: Node, fact: Term) -> Moves:
    shown, rest = node.children
    if shown.methods and (enclosure := _enclosure(narrator, node, fact)):
        yield say("By ", *_methods(shown), ", ", *enclosure, ".")
    elif narrator.has_content(shown) and narrator.tell(shown):
        yield from narrator.below(["First, ", *narrator.aim(shown, "an auxiliary fact"), "."], shown)
    yield from narrator.tell(rest)


@_words_for("logic.introduce")
def _introduce(narrator: Narrator, node: Node, name: Term, value: Term) -> Moves:
    narrator.introduced.add(name)
    yield say("Write ", name, " for ", narrator.formula(node, value, "a recurring part"), ".")
    yield from narrator.tell(node.children[-1])


@_words_for("logic.eliminate")
def _eliminate(narrator: Narrator, node: Node, x: Term, value: Term) -> Moves:
    if x not in narrator.introduced:
        yield say("Put in ", narrator.formula(node, call("==", x, value), "the value of a variable"), ".")
    yield from narrator.tell(node.children[-1])


@_words_for("logic.replace")
def _replace(narrator: Narrator, node: Node, old: Term, new: Term) -> Moves:
    reason = next((child for child in node.children[:-1] if child.statement.op == "evaluates"), None)
    if reason is not None and node.statement.op == "evaluates" and node.statement.args[0] is old:
        yield from narrator.tell(reason)
        return
    if reason is not None and reason.methods and new.op != "var":
        part, value = narrator.formula(node, old, "a part"), narrator.formula(node, new, "", simplify=True)
        if old.op == "diff" and reason.name == "domains.differentiate":
            yield say("Differentiating, ", part, " is ", value, ".") if value else say("Compute ", part, ".")
        else:
            opening = ["The value of ", part, " is ", value, "."] if value else ["Compute ", part, "."]
            yield from narrator.below(opening, reason)
    yield from narrator.tell(node.children[-1])


@_words_for("algebra.normalise")
def _normalise(narrator: Narrator, node: Node) -> Moves:
    (child,) = node.children
    aim = narrator.aim(child, "a relation in normal form", simplify=True)
    if child.statement.args == (ZERO, ZERO):
        yield say("The two sides are equal by exact algebra.")
    elif not narrator.has_content(child):
        yield say("By exact algebra this is ", *aim, ", which is evident.")
    else:
        moves = narrator.tell(child)
        if isinstance(aim[0], Term) and not (moves and moves[0].pieces[0] in _SHOW_THEIR_FORMULA):
            yield say("By exact algebra this is ", *aim, ".")
        yield from moves


@_words_for("domains.outside_domain")
def _outside_domain(narrator: Narrator, node: Node) -> Moves:
    part = narrator.formula(node, node.statement.args[0], "a part")
    yield say("In ", part, " an argument lies outside its function's domain.")
    yield from narrator.aside(node.children[-1], "Here ")


@_words_for("polynomial.by_refutation")
def _refutation(narrator: Narrator, node: Node, refutation: Any) -> Moves:
    endings = {
        "absurd": "A polynomial identity, made of squares and of multiples of the facts, gives ",
        "cases": "Polynomial identities, case by case on signs, give ",
        "cells": "Isolating the roots of the polynomials, and checking the signs between them, gives ",
    }
    yield say(endings.get(refutation.ending[0], "Real algebra gives "), *narrator.aim(node, "the result"), ".")


@_words_for("algebra.by_factors")
def _by_factors(narrator: Narrator, node: Node) -> Moves:
    expression, relation = difference(node.statement)
    constant, factors = factorised(node.goal.context.known, expression)
    product = narrator.formula(node, mul(constant, *(factor**power for factor, power in factors)), "a product")
    if len(factors) == len(node.children) == 1 and not isinstance(product, str) and narrator.tell(node.children[0]):
        yield from narrator.tell(node.children[0])
        return
    yield say("The difference factors as ", product, f", which is {_SIGNS[relation]} by the signs of its factors.")
    for child in node.children:
        yield from narrator.aside(child, "Here ")


@_words_for("algebra.combine")
def _combine(narrator: Narrator, node: Node, weighted: Any) -> Moves:
    shown = [narrator.formulas.shown(fact) for fact, _ in weighted]
    facts = [[fact] for fact in shown if fact is not None]
    is_short = len(facts) == len(shown) <= 3 and sum(length(fact) for (fact,) in facts) <= 2 * _LONGEST_LEMMA
    named = listed(facts) if is_short else ["the facts at hand"]
    rest = node.children[-1]
    if not weighted:
        yield from narrator.tell(rest)
    elif rest.name == "algebra.normalise" and rest.children[0].statement.args == (ZERO, ZERO):
        yield say("It follows by exact algebra from ", *named, ".")
    elif narrator.has_content(rest):
        yield say(
            "Subtract multiples of ",
            *named,
            ". It remains to show ",
            *narrator.aim(rest, "the rest", simplify=True),
            ".",
        )
        yield from narrator.tell(rest)
    else:
        yield say("It follows linearly from ", *named, ".")


@_words_for("algebra.scale")
def _scale(narrator: Narrator, node: Node, multiplier: Term) -> Moves:
    yield say("Multiply by ", narrator.formula(node, multiplier, "a factor that has a fixed sign"), ".")
    yield from narrator.onward(node)


def _range(narrator: Narrator, node: Node, segment: Any) -> list[Piece]:
    low, high = (narrator.formula(node, end, "its end") for end in (segment.lo, segment.hi))
    if is_infinite(segment.lo):
        return [" everywhere"] if is_infinite(segment.hi) else [" for ", segment.x, " below ", high]
    return [" for ", segment.x, *([" above ", low] if is_infinite(segment.hi) else [" between ", low, " and ", high])]


def _at_an_end(narrator: Narrator, node: Node, segment: Any, side: int, proof: Node) -> Moves:
    end = narrator.formula(node, segment.end(side), "its end")
    if not segment.closed(side):
        sign = _SIGNS[proof.statement.op]
        yield from narrator.below(["As ", segment.x, " tends to ", end, f", its limit is {sign}."], proof)
        return
    value = narrator.formula(proof, proof.statement.args[0], "", simplify=True)
    opening: list[Piece] = ["When ", segment.x, " is ", end, " it is "]
    if value is ZERO:
        yield say(*opening, ZERO, ".")
    else:
        yield from narrator.below(
            [*opening, *([value, ", which is "] if value else []), f"{_SIGNS[proof.statement.op]}."], proof
        )


def _as_a_function(narrator: Narrator, node: Node, x: Term) -> Move:
    expression = narrator.formula(node, difference(node.statement)[0], "the difference of the two sides")
    return say("Consider ", expression, " as a function of ", x, ".")


@_words_for("monotone.monotone")
def _monotone(narrator: Narrator, node: Node, segment: Any, side: int) -> Moves:
    slope = node.children[-1]
    sign = slope.statement.op if side < 0 else slope.statement.op.replace(">", "<")
    formula = narrator.formula(slope, derivative(difference(node.statement)[0], segment.x), "", simplify=True)
    value: list[Piece] = [formula, ", which is "] if formula and formula is not ZERO else []
    yield _as_a_function(narrator, node, segment.x)
    yield from _at_an_end(narrator, node, segment, side, node.children[0])
    opening = ["Its derivative is ", *value, _SIGNS[sign], *_range(narrator, node, segment), "."]
    yield from narrator.below(opening, slope) if narrator.is_more_than_algebra(slope) else [say(*opening)]


@_words_for("induction.induct")
def _induction(narrator: Narrator, node: Node) -> Moves:
    base, step = node.children[-2:]
    statement = node.goal.proposition.args[0]
    first, n = next(fact for fact in reversed(step.goal.context.facts) if fact.args[:3] == statement.args[:3]).args[2:]
    yield say("Use induction on ", n, ".")
    yield from indented(narrator.below(["Start at ", call("==", n, first), "."], base, _IMMEDIATE))
    yield from indented(narrator.below(["Assume it for ", n, ", and show it for ", n + ONE, "."], step, _IMMEDIATE))


@_words_for("bounds.by_boxes")
def _boxes(narrator: Narrator, node: Node, cuts: Any, bits: int) -> Moves:
    count, pending = 0, [cuts]
    while pending:
        box = pending.pop()
        count += box is None
        pending += box[2:] if box else ()
    pieces = f", on each of {count} pieces of the domain," if count > 1 else ""
    yield say(f"Interval arithmetic with {bits} bits{pieces} gives ", *narrator.aim(node, "the bound"), ".")


@_words_for("integrals.antiderivative")
def _antiderivative(narrator: Narrator, node: Node, primitive: Term, rest: Term) -> Moves:
    formula = narrator.formula(node, primitive, "a closed form")
    if rest is ZERO:
        yield say("An antiderivative is ", formula, ", as differentiation confirms.")
        return
    left = narrator.formula(node, rest, "another integrand", simplify=True)
    yield say("Integrate by parts: the integrand is the derivative of ", formula, " plus ", left, ".")
    yield from narrator.tell(node.children[-1])


@_words_for("integrals.substitution")
def _substitution(narrator: Narrator, node: Node, value: Term, segment: Any) -> Moves:
    formula = narrator.formula(node, value, "a monotone function")
    yield say("Substitute ", formula, " for the variable,", *_range(narrator, node, segment), ".")
    yield from narrator.tell(node.children[-1])


@_words_for("series.telescope")
def _telescope(narrator: Narrator, node: Node, primitive: Term) -> Moves:
    formula = narrator.formula(node, primitive, "a closed form", simplify=True)
    yield say("The sum telescopes: each term is the increment of ", formula, ".")


@_words_for("finite_sums.termwise")
def _termwise(narrator: Narrator, node: Node) -> Moves:
    bodies = node.children[-1]
    if bodies.statement.op == "==":
        yield say("By linearity.")
        return
    yield say("By linearity, compare the terms at each point: ", *narrator.aim(bodies, "they agree in sign"), ".")
    yield from narrator.tell(bodies) if narrator.is_more_than_algebra(bodies) else ()


@_words_for("finite_sums.rewrite")
def _rewrite(narrator: Narrator, node: Node, pairs: Any) -> Moves:
    """How a sum or an integral comes to its normal form is bookkeeping. Only the value of a named one is shown."""
    shown = [narrator.formulas.shown(call("==", old, new)) for old, new in pairs if narrator.formulas.has_name(old)]
    equations = [[each] for each in shown if each is not None and each.args[0] is not each.args[1]]
    if equations:
        yield say("By ", *_methods(*node.children[:-1]), ", ", *listed(equations), ".")
    elif any(map(narrator.is_more_than_algebra, node.children[:-1])):
        yield say("Rewrite the sums and integrals, by ", *_methods(*node.children[:-1]), ".")
    yield from narrator.tell(node.children[-1])


@_words_for("finite_sums.generalise")
def _generalise(narrator: Narrator, node: Node) -> Moves:
    """The goal that is left has the kernel's own names for the unknown values."""
    yield say("What is left is about numbers, and holds by ", *_methods(node), ".")


@_words_for("matrices.matrix_algebra", "matrices.by_entries")
def _to_numbers(narrator: Narrator, node: Node) -> Moves:
    """The goals that are left have the kernel's own names for traces and entries, which would tell a reader nothing."""
    has_rest = any(map(narrator.is_more_than_algebra, node.children))
    rest = [" What is left is about numbers, and holds by ", *_methods(*node.children), "."] if has_rest else []
    yield say("Write out the entries." if node.rule.name == "by_entries" else "Expand by matrix algebra.", *rest)
