"""A pytest plugin that lists the kernel's rules which no test was seen to stop on a false step.

A step counts if a test offers it to the rule itself, not through the search, and the rule raises `Rejected`. Some rules
only pass the burden on, so it also counts if a goal that the step leaves is then found false by the independent
evaluator, or cannot be proved.
"""

import json
import sys
from functools import wraps
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import oracle

from symgeo.kernel import rules
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import RULES, Goal
from symgeo.strategies.search import Search

REFUSED = set()
LEFT_BY = {}


def _is_offered_by_a_test():
    frame = sys._getframe()
    while frame and frame.f_code is not PROVE.__code__:
        frame = frame.f_back
    return frame is None


def _watched(rule):
    reduce = rule.reduce

    @wraps(reduce)
    def watching(goal, *args):
        is_offered = _is_offered_by_a_test()
        try:
            left = tuple(reduce(goal, *args) or ())
        except Rejected:
            if is_offered:
                REFUSED.add(rule)
            raise
        if is_offered:
            LEFT_BY.update({item.proposition: rule for item in left if isinstance(item, Goal)})
        return left

    watching.__defaults__ = reduce.__defaults__
    return watching


PROVE, HOLDS = Search.prove, oracle.holds


def _prove(search, goal, depth=0):
    proof = PROVE(search, goal, depth)
    if proof is None and _is_offered_by_a_test():
        REFUSED.add(LEFT_BY.get(goal.proposition))
    return proof


def _holds(proposition, *args, **options):
    answer = HOLDS(proposition, *args, **options)
    if not answer:
        REFUSED.add(LEFT_BY.get(proposition))
    return answer


def pytest_addoption(parser):
    parser.addoption("--unrefused", type=Path, help="where to write the ids of those rules, as JSON")


def pytest_configure():
    for module in iter_modules(rules.__path__):
        import_module(f"{rules.__name__}.{module.name}")
    for rule in RULES:
        object.__setattr__(rule, "reduce", _watched(rule))
    Search.prove, oracle.holds = _prove, _holds


def pytest_runtest_setup():
    LEFT_BY.clear()


def pytest_sessionfinish(session):
    session.config.getoption("--unrefused").write_text(json.dumps([rule.id for rule in RULES if rule not in REFUSED]))
