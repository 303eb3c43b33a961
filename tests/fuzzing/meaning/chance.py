"""Probability. A source of chance is drawn when it is first read: the average round it then branches on its values."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
from oracle import Undefined, inexact, mp, need, surely

from fuzzing.meaning.analysis import integral, series
from fuzzing.meaning.core import Point, applied, compared, is_taken, means, members, product_of, value
from fuzzing.meaning.laws import Law, law_named

MOST_OUTCOMES = 800


class Undrawn(Exception):
    """Its arguments are a source, which is a tuple, and that source's law."""


@means("law")
def _law(term, at):
    surely(term.data != "MultivariateNormal")
    return law_named(term.data, *(value(arg, at) for arg in term.args))


@means("draw")
def _draw(term, at):
    law = value(term.args[0], at)
    source = (term.data, value(term.args[1], at))
    if source not in at.values:
        raise Undrawn(source, law)
    surely(at.values[source][0] == law)
    return at.values[source][1]


@means("outcomes")
def _table(term, at):
    masses = [value(mass, at) for mass in term.args[1::2]]
    surely(all(isinstance(mass, Fraction) for mass in masses))
    need(min(masses) >= 0 and sum(masses) == 1)
    law, source = Law("table", tuple(masses)), (term.data, value(term.args[0], at))
    if source not in at.values:
        raise Undrawn(source, law)
    surely(at.values[source][0] == law)
    return value(term.args[2::2][at.values[source][1]], at)


def before_any_draw(at):
    values = {name: entry for name, entry in at.values.items() if not isinstance(name, tuple)}
    return Point(values, at.doubts, at.reads, at.is_rough, at.averages)


def rows(function, at):
    """The function's value at each outcome of a finite space, with its mass."""
    try:
        return [(Fraction(1), function(at))]
    except Undrawn as undrawn:
        source, law = undrawn.args
    surely(law.is_finite)
    found = []
    for mass, entry in law.atoms():
        found += [(mass * part, result) for part, result in rows(function, at.given(source, (law, entry)))]
        surely(len(found) <= MOST_OUTCOMES)
    return found


def weighted(pairs):
    if isinstance(pairs[0][1], np.ndarray):
        return sum(float(mass) * entry for mass, entry in pairs)
    return applied("add", [Fraction(0), *(product_of(pair) for pair in pairs)], True)


def mean(function, at):
    try:
        return function(at)
    except Undrawn as undrawn:
        source, law = undrawn.args
    if law.is_finite:
        surely(sum(isinstance(name, tuple) for name in at.values) < 5)
        return weighted([(mass, mean(function, at.given(source, (law, entry)))) for mass, entry in law.atoms()])
    surely(not at.is_rough)

    def weighed(x):
        density = law.density(x)
        return density and product_of([density, mean(function, at.given(source, (law, x), rough=True))])

    low, high = law.support
    marks = [sign * entry for entry in at.values.values() if isinstance(entry, Fraction) for sign in (1, -1)]
    return series(weighed, low) if law.is_discrete else integral(weighed, low, high, [*marks, *law.parameters])


def key(terms, at):
    entries = [value(term, at) for term in terms]
    return tuple(tuple(np.round(np.array(entry, dtype=float), 9).flat) for entry in entries)


def average(function, given, at):
    if not given:
        return mean(function, before_any_draw(at))
    here = key(given, at)
    table = rows(lambda there: (key(given, there), function(there)), before_any_draw(at))
    alike = [(mass, entry) for mass, (there, entry) in table if there == here]
    total = sum(mass for mass, _ in alike)
    return weighted([(mass / total, entry) for mass, entry in alike])


def _of(term):
    return lambda at: value(term, at)


def covariance(first, second, given, at):
    centres = [average(_of(part), given, at) for part in (first, second)]
    joint = average(lambda there: product_of([value(first, there), value(second, there)]), given, at)
    return applied("add", [joint, -product_of(centres)], True)


def once_at_a_point(meaning):
    """An inner average would otherwise be worked out again at each outcome of the outer one."""

    def recalled(term, at):
        numbers = tuple(at.values[symbol.data] for symbol in term.free if symbol.op == "var")
        if at.averages is None or at.is_rough or not all(isinstance(number, Fraction) for number in numbers):
            return meaning(term, at)
        place = term, numbers, key(term.args[1:], at)
        if place not in at.averages:
            at.averages[place] = meaning(term, at)
        return at.averages[place]

    return recalled


@means("expectation", "mean", "matrix_expectation")
@once_at_a_point
def _expectation(term, at):
    return average(_of(term.args[0]), term.args[1:], at)


@means("variance")
@once_at_a_point
def _variance(term, at):
    return covariance(term.args[0], term.args[0], term.args[1:], at)


@means("covariance")
def _covariance(term, at):
    return covariance(*term.args, (), at)


@means("probability")
def _probability(term, at):
    def chance(events):
        return average(lambda there: Fraction(all(is_taken(event, there) for event in events)), (), at)

    return applied("div", [chance(term.args), chance(term.args[1:])], True)


def always(function, at):
    try:
        return function(at)
    except Undrawn as undrawn:
        source, law = undrawn.args
    surely(law.is_finite and sum(isinstance(name, tuple) for name in at.values) < 5)
    return all(always(function, at.given(source, (law, entry))) for _, entry in law.atoms())


@means("almost_surely")
def _almost_surely(term, at):
    return always(_of(term.args[0]), before_any_draw(at))


def joint_law(groups, at):
    masses = Counter()
    for mass, entries in rows(lambda there: tuple(key(group, there) for group in groups), before_any_draw(at)):
        masses[entries] += mass
    return masses


def _group(term):
    return term.args if term.op == "group" else (term,)


@means("is_discrete")
def _is_discrete(term, at):
    return bool(joint_law([term.args], at))


@means("entropy")
def _entropy(term, at):
    own, given = map(_group, term.args)
    joint, known = joint_law([own, given], at), joint_law([given], at)
    return -sum(inexact(mass) * mp.log(inexact(mass / known[entries[1:]])) for entries, mass in joint.items())


@means("information")
def _information(term, at):
    first, second, given = map(_group, term.args)
    left, right, known = joint_law([first, given], at), joint_law([second, given], at), joint_law([given], at)
    joint = joint_law([first, second, given], at).items()
    return sum(inexact(p) * mp.log(inexact(p * known[c,] / (left[a, c] * right[b, c]))) for (a, b, c), p in joint)


def _sources(function, at):
    """Those that are read at one outcome."""
    try:
        function(at)
    except Undrawn as undrawn:
        source, law = undrawn.args
        entry = law.atoms()[0][1] if law.is_finite else float(min(max(law.support[0] + 1, 1), law.support[1] - 0.01))
        return {source: law} | _sources(function, at.given(source, (law, entry)))
    return {}


def _are_independent(blocks, at):
    """Each block is a function of the outcome."""
    sources = [source for block in blocks for source in _sources(block, before_any_draw(at))]
    if len(sources) == len(set(sources)):
        return True
    joint = Counter()
    for mass, entries in rows(lambda there: tuple(block(there) for block in blocks), before_any_draw(at)):
        joint[entries] += mass
    choices = product(*(_law_of(block, at).items() for block in blocks))
    return all(joint[tuple(entry for entry, _ in row)] == math.prod(mass for _, mass in row) for row in choices)


def _law_of(block, at):
    masses = Counter()
    for mass, entry in rows(block, before_any_draw(at)):
        masses[entry] += mass
    return masses


@means("is_independent")
def _is_independent(term, at):
    return _are_independent([lambda there, part=part: key(_group(part), there) for part in term.args], at)


@means("is_independent_family", "is_iid")
def _is_family(term, at):
    body, index = term.args[:2]
    places = [inner.values[index.data] for inner in members(term, at, fewest=None)]
    blocks = [lambda there, place=place: key([body], there.given(index.data, place)) for place in places]
    if not _are_independent(blocks, at):
        return False
    if term.op == "is_independent_family":
        return True
    drawn = [list(_sources(block, before_any_draw(at)).values()) for block in blocks]
    if not all(law.is_finite for laws in drawn for law in laws):
        surely(all(laws == drawn[0] for laws in drawn) and body.size <= 3)
        return True
    laws = [_law_of(block, at) for block in blocks]
    return all(law == laws[0] for law in laws)


@means("is_distributed")
def _is_distributed(term, at):
    try:
        law = value(term.args[1], at)
    except Undefined:
        return False
    drawn = _sources(_of(term.args[0]), before_any_draw(at))
    if list(drawn.values()) == [law] and not law.is_finite:
        source = next(iter(drawn))
        if all(value(term.args[0], at.given(source, (law, x))) == x for x in (0.3, 0.7, 2.0)):
            return True
    at.doubts.append("sampled")
    for level in (-1.25, 0.125, 0.625, 1.5, 3.5):
        found = average(lambda there, level=level: Fraction(float(value(term.args[0], there)) <= level), (), at)
        if not compared(float(found), float(law.below(level)), "==", at):
            return False
    return True


@means("law_entropy", "divergence")
def _of_laws(term, at):
    law, *others = (value(arg, at) for arg in term.args)
    need(all(other.is_discrete == law.is_discrete for other in others))

    def share(x):
        density = law.density(x)
        if not density:
            return density
        if not others:
            return -product_of([density, applied("log", [density], True)])
        need(others[0].support[0] <= float(x) <= others[0].support[1])
        ratio = applied("div", [density, others[0].density(x)], True)
        return product_of([density, applied("log", [ratio], True)])

    if law.is_finite:
        return applied("add", [Fraction(0), *(share(x) for _, x in law.atoms())], True)
    marks = [*law.parameters, *(number for other in others for number in other.parameters)]
    return series(share, law.support[0]) if law.is_discrete else integral(share, *law.support, marks)
