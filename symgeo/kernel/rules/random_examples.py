"""Rules for the explicit random variables of an example or a counterexample."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, integer, rule, valid
from symgeo.kernel.instances import has_value
from symgeo.kernel.probability.independence import are_independent, source_index
from symgeo.kernel.probability.outcome import VALUES, for_all, occurrences
from symgeo.kernel.probability.tables import Tables
from symgeo.kernel.rules.measures import written_out
from symgeo.terms import ZERO, Term, is_infinite
from symgeo.terms.probability import FAMILIES, SOURCES, members, put


@rule("listing the outcomes")
def by_outcomes(goal: Goal) -> Iterator[Goal]:
    require(goal.proposition.op != "exists", "the goal asks for a point")
    tables = Tables()
    written = tables.written(written_out(goal.proposition))
    require(written is not goal.proposition, "there is nothing to list")
    evident = goal.context.known.shows
    yield from (goal.then(valid(c)) for c in tables.conditions if any(a.op != "num" for a in c.args) or not evident(c))
    yield goal.then(written)


def _is_own(family: Term) -> bool:
    """Whether each member has sources of its own and, for an iid family, is the same formula in them."""
    body, index = family.args[:2]
    sources = list(occurrences(body, VALUES))
    if not all(atom.op in SOURCES and source_index(atom) is index and not around for atom, around in sources):
        return False
    if family.op != "is_iid":
        return True
    position = {"draw": 1, "outcomes": 0}
    fixed = {
        atom: Term(atom.op, (*atom.args[: position[atom.op]], ZERO, *atom.args[position[atom.op] + 1 :]), atom.data)
        for atom, _ in sources
    }
    return index not in put(body, fixed).free


@rule()
def separate_sources(goal: Goal) -> Iterator[Goal]:
    """Quantities are independent if each is independent of the later ones, or has sources of its own."""
    (statement,) = goal.about("valid")
    if statement.op in FAMILIES:
        require(_is_own(statement), "the members do not have sources of their own")
        body, index, *ends = statement.args
        yield from (goal.then(valid(integer(end))) for end in ends if not is_infinite(end))
        around = (Term("forall", (integer(index), index, *ends)),)
        yield from (goal.then(for_all(has_value(member), around)) for member in members(body))
    else:
        require(statement.op == "is_independent", "not a statement of independence")
        blocks = statement.args
        for count in range(1, len(blocks)):
            require(are_independent(goal.context, [blocks[count - 1]], blocks[count:]), "not known to be independent")
        yield from (goal.then(has_value(member)) for member in members(*blocks))
