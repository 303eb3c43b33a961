"""Connectives and quantifiers of claims, and values that depend on a condition.

They are lazy: `implies(x > 0, log(x) < x)` is true at 0, and a branch need be defined only where it is taken.
"""

from symgeo.terms.table import NUMBER, PROPOSITION, VALUE, declare
from symgeo.terms.term import ONE, ZERO, Term, call, conjunction

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
BRANCHING = ("piecewise", "indicator")


def opposite(proposition: Term) -> Term:
    """A proposition that holds only where this one does not, and wherever this one is defined and false."""
    op, args = proposition.op, proposition.args
    if op in _OPPOSITES:
        return Term(_OPPOSITES[op], args)
    match op:
        case "integer":
            return call(">", args[0], call("floor", args[0]))
        case "and" if len(args) > 1:
            return Term("either", tuple(map(opposite, args)))
        case "and":
            return opposite(args[0]) if args else call("!=", 0, 0)
        case "either":
            return conjunction(map(opposite, args))
        case "implies":
            return conjunction([args[0], opposite(args[1])])
        case "not":
            return args[0]
    return Term("not", (proposition,))


def branches(term: Term) -> list[tuple[Term, Term]]:
    """The values of a `piecewise` or an `indicator`, each with its condition."""
    if term.op == "indicator":
        return [(ONE, term.args[0]), (ZERO, TRUE)]
    return list(zip(term.args[::2], term.args[1::2], strict=True))


def _negated_twice(args: tuple[Term, ...], data: None) -> str | None:
    """`not implies(p, q)` unfolds to `p and not q`, which is undefined, and not false, where p is."""
    inner = (node for node in _logical_parts(args[0]) if node.op == "not")
    if any(part.op == "implies" for node in inner for part in _logical_parts(node)):
        return "an implication stands under two negations; write it with one at most"
    return None


def _logical_parts(proposition: Term) -> list[Term]:
    is_compound = proposition.op in ("and", "either", "implies", "not")
    return [proposition, *(part for arg in proposition.args if is_compound for part in _logical_parts(arg))]


def _unpaired(args: tuple[Term, ...], data: None) -> str | None:
    if [arg.sort for arg in args] == [NUMBER, PROPOSITION] * (len(args) // 2):
        return None
    return "each branch of a Piecewise is a number and a condition"


# An author's `or`. It holds where one of its parts is defined and true. The operator `or` is the kernel's own.
declare("either", (PROPOSITION, PROPOSITION), PROPOSITION, more=PROPOSITION, lazy=True)
declare("not", (PROPOSITION,), PROPOSITION, lazy=True, unfolds=opposite, objection=_negated_twice)
# The premise acts as a condition of a claim does: the conclusion holds wherever the premise is defined and true.
declare("implies", (PROPOSITION, PROPOSITION), PROPOSITION, lazy=True, spellings=("implies",), sympy="Implies")
# For every real number, or every matrix of the bound symbol's shape.
declare("for_every", (PROPOSITION, VALUE), PROPOSITION, binds=True)
# The empty conjunction.
TRUE = Term("and")

# (value, condition, value, condition, ...): the first value whose condition holds, and undefined if none does.
declare("piecewise", (NUMBER, PROPOSITION), NUMBER, more=NUMBER | PROPOSITION, lazy=True, objection=_unpaired)
declare("indicator", (PROPOSITION,), NUMBER, lazy=True, spellings=("indicator",), latex=r"\mathbf{1}#square0")
# True wherever its argument is defined, so as a fact it says that the argument is.
declare("is_finite", (VALUE,), PROPOSITION, spellings=("finite", "Finite"), random_through=slice(0))
