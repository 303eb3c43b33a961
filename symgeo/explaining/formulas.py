"""The kernel's formulas as a reader wants them: tidy, and with the author's names for their parts."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from symgeo.claims.claim import Claim
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.syntax.tidying import length, tidied
from symgeo.terms import Term, substitute, subterms, unfold

LONGEST = 60  # names, numbers and signs of a formula that is printed
_MOST_NODES = 600  # of a formula that might still simplify to that
_MOST_NAMES = 400
_LEAST_NAMED = 4  # nodes; a smaller formula may well be there for another reason


class Formulas:
    def __init__(self, claim: Claim, witness: Mapping[Term, Term]) -> None:
        self._definitions = claim.definitions
        written = [substitute(part, witness) for part in (claim.statement, *claim.conditions)]
        written += [substitute(use.lemma.statement, dict(use.values)) for use in claim.uses]
        self._names: dict[Term, Term] = {}
        while written and len(self._names) < _MOST_NAMES:
            for call in _calls(written.pop(0)):
                if (body := unfold(call)) not in self._names and body.size >= _LEAST_NAMED:
                    self._names[body] = call
                    written.append(substitute(call.data.body, dict(zip(call.data.symbols, call.args, strict=True))))

    def has_name(self, term: Term) -> bool:
        return term in self._names

    def shown(self, term: Term, context: Context | None = None, *, simplify: bool = False) -> Term | None:
        """An equal formula, or None if it is too long to help. With `simplify`, the shortest that is at hand."""
        forms = [term]
        if simplify and context is not None and term.size <= _MOST_NODES:
            for form in (context.simplified, context.expanded):
                with suppress(Rejected):
                    forms.append(form(term))
        best = min((self._readable(form, context) for form in forms), key=length)
        return best if length(best) <= LONGEST else None

    def _readable(self, term: Term, context: Context | None) -> Term:
        def is_negative(part: Term) -> bool:
            return context is not None and context.signs(unfold(part)) <= {-1}

        return tidied(self.with_names(term), is_negative)

    def with_names(self, term: Term) -> Term:
        """A call and its body have the same free symbols, so one may stand for the other under a binder too."""
        done = self._names | self._single_calls(term)

        def visit(node: Term) -> Term:
            if node not in done:
                done[node] = Term(node.op, tuple(map(visit, node.args)), node.data)
            return done[node]

        return visit(term)

    def _single_calls(self, term: Term) -> dict[Term, Term]:
        """Each function of one argument at each variable, since a proof brings in variables of its own."""
        functions = [each for each in self._definitions if len(each.parameters) == 1 and each.body.size > 3]
        calls = (
            each.term(x) for each in functions if each.parameters[0].op == "var" for x in term.free if x.op == "var"
        )
        return {unfold(call): call for call in calls}


def _calls(term: Term) -> Iterator[Term]:
    return (part for part in subterms(term, bound=True) if part.op == "named")
