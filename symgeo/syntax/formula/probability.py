"""Random variables, their laws, expectations and Shannon's quantities."""

from collections.abc import Callable, Sequence

from symgeo.errors import InputError
from symgeo.syntax.formula.declarations import AVERAGES, PROBABILITIES, is_event, is_family, is_law
from symgeo.syntax.formula.logic import proposition
from symgeo.syntax.formula.reader import Reader, keyword, reads
from symgeo.syntax.formula.sequences import note_whole, range_latex
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import latex, latex_list, writes_latex
from symgeo.syntax.latex_layout import bracketed
from symgeo.syntax.text import ATOM, RELATION, SUM, Written, text, text_form, text_list, writes_text
from symgeo.terms import ONE, TRUE, ZERO, Sort, Term, conjunction, is_random, subterms
from symgeo.terms import matrix_arithmetic as with_matrices
from symgeo.terms.matrices import PROPERTIES

_NAMES = {"mean": "E", "expectation": "E", "matrix_expectation": "E", "variance": "Var", "covariance": "Cov"}
_OF_EVENTS = ("almost_surely", "probability", "indicator", "piecewise", "either")
_LETTERS = {"E": r"\mathbb{E}", "Var": r"\operatorname{Var}", "Cov": r"\operatorname{Cov}"}


def _around_bar(node: Node, parts: Sequence[Node]) -> tuple[Sequence[Node], Sequence[Node]]:
    bars = [place for place, part in enumerate(parts) if part.kind == "|"]
    if len(bars) > 1:
        node.fail("these bars can be read in two ways; write abs(a), and list all that is given after one bar")
    return (parts[: bars[0]], parts[bars[0] + 1 :]) if bars else (parts, ())


def _random(node: Node, term: Term) -> Term:
    """Taking an undeclared name for a constant would make `E[X^2] == E[X]^2` true."""
    if term.free and not is_random(term):
        node.fail(f"nothing in {term} is random; declare random(X), or X ~ a law, among the conditions")
    return term


def _variables(reader: Reader, nodes: Sequence[Node]) -> tuple[Term, ...]:
    """Random quantities. Brackets that group them are dropped."""
    listed = [part for node in nodes for part in (node.parts if node.text == "()" else [node])]
    return tuple(_random(node, reader.read(node)) for node in listed)


def _average(reader: Reader, node: Node, name: str, parts: Sequence[Node]) -> Term:
    before, after = _around_bar(node, parts)
    if len(before) != (2 if name == "Cov" else 1) or (name == "Cov" and after):
        node.fail("write E[X], E[X | Y], Var[X], Var[X | Y] or Cov[X, Y]")
    if any(map(is_event, after)):
        node.fail("only variables can be given here; for an event A write E[X*indicator(A)]/P(A)")
    args = (*reader.each(before), *_variables(reader, after))
    if not any(map(is_random, args[: len(before)])):
        _random(node, args[0])
    if name in ("Var", "Cov"):
        return Term("variance" if name == "Var" else "covariance", args)
    return Term("matrix_expectation" if args[0].sort is Sort.MATRIX else "expectation", args)


def _probability(reader: Reader, node: Node, parts: Sequence[Node]) -> Term:
    sides = filter(None, _around_bar(node, parts))
    events = tuple(conjunction(proposition(reader, part) for part in side) for side in sides)
    if events:
        _random(node, events[0])
    return Term("probability", events)


@reads("index", first=True)
def _in_square_brackets(reader: Reader, node: Node) -> Term | None:
    base, *parts = node.parts
    if base.kind != "name" or reader.declared(base.text) or base.text in reader.scope.definitions:
        return None
    if base.text in PROBABILITIES:
        return _probability(reader, node, parts)
    return _average(reader, node, base.text, parts) if base.text in AVERAGES else None


@reads(*(f"{name}()" for name in (*AVERAGES, *PROBABILITIES)))
def _in_round_brackets(reader: Reader, node: Node) -> Term:
    if node.text in PROBABILITIES:
        return _probability(reader, node, node.parts)
    return _average(reader, node, node.text, node.parts)


def _law(reader: Reader, node: Node) -> Term:
    if not is_law(reader, node):
        node.fail("expected a named law, such as Normal(m, s)")
    parts = list(node.parts)
    rate = keyword(parts[-1]) if parts else None
    if rate and (node.text, rate[0]) in (("Gamma", "rate"), ("Gamma", "scale"), ("Exponential", "rate")):
        parts[-1] = rate[1]
    args = reader.each(parts)
    if rate and (node.text, rate[0]) == ("Gamma", "rate"):
        args = (*args[:-1], Term("div", (ONE, args[-1])))
    if any(map(is_random, args)):
        node.fail("the parameters of a law cannot be random")
    law = Term("law", args, node.text)
    if node.text == "MultivariateNormal":
        size, columns = with_matrices.shape(args[0])
        if columns is not ONE or not with_matrices.same_shape(with_matrices.shape(args[1]), (size, size)):
            node.fail("MultivariateNormal takes a mean in R^d and a covariance in R^(d, d)")
    return law


@reads("~", first=True)
def _distributed(reader: Reader, node: Node) -> Term | None:
    if not is_law(reader, node.parts[1]):
        return None
    value, law = _random(node, reader.read(node.parts[0])), _law(reader, node.parts[1])
    shapes = [with_matrices.shape(term) if term.sort is Sort.MATRIX else () for term in (value, *law.args[:1])]
    if bool(shapes[0]) != (law.data == "MultivariateNormal") or (shapes[0] and not with_matrices.same_shape(*shapes)):
        node.fail(f"{value} does not have the shape of that law")
    return Term("is_distributed", (value, law))


@reads("KL()")
def _divergence(reader: Reader, node: Node) -> Term:
    return Term("divergence", tuple(_law(reader, part) for part in node.parts))


@reads("random()", "discrete()")
def _declaration(reader: Reader, node: Node) -> Term:
    declared = _variables(reader, node.parts)
    return TRUE if node.text == "random" else conjunction(Term("is_discrete", (x,)) for x in declared)


def _grouped(reader: Reader, node: Node) -> Term:
    members = _variables(reader, [node])
    return members[0] if len(members) == 1 else Term("group", members)


@reads("independent()", "iid()")
def _independence(reader: Reader, node: Node) -> Term:
    if node.text == "independent" and not is_family(node):
        return Term("is_independent", tuple(_grouped(reader, part) for part in node.parts))
    member, *rest = reader.over_range(node)
    note_whole(reader, rest[1:])
    return reader.from_table(node, (_random(node, member), *rest))


@reads("entropy()", "information()")
def _shannon(reader: Reader, node: Node) -> Term:
    if node.text == "entropy" and len(node.parts) == 1 and is_law(reader, node.parts[0]):
        return Term("law_entropy", (_law(reader, node.parts[0]),))
    before, after = _around_bar(node, node.parts)
    if not before or (node.text == "information" and len(before) != 2):
        node.fail("write entropy(X, Y | Z) or information(X, Y | Z); brackets group variables, as in (X, W)")
    groups = [before, after] if node.text == "entropy" else [before[:1], before[1:], after]
    return Term(node.text, tuple(Term("group", _variables(reader, group)) for group in groups))


def almost_surely(statement: Term) -> Term:
    """A relation between random quantities holds almost surely, and is no fact about any one number."""
    if not is_random(statement):
        return statement
    if statement.op == "and":
        return conjunction(map(almost_surely, statement.args))
    if statement.op in ("forall", "for_every"):
        return Term(statement.op, (almost_surely(statement.args[0]), *statement.args[1:]))
    if statement.op == "implies" and not (is_random(statement.args[1]) or _relates_random_matrices(statement.args[1])):
        # Outcome by outcome, `implies(X >= 0, E[X] >= 0)` would ask for the conclusion once X >= 0 can happen.
        return Term("implies", tuple(map(almost_surely, statement.args)))
    return Term("almost_surely", (statement,))


def _relates_random_matrices(term: Term) -> bool:
    relations = (node for node in subterms(term, bound=True) if node.op in (*PROPERTIES, "matrix_order"))
    return any(is_random(side) for relation in relations for side in relation.args)


def refuse_matrix_events(formula: Term) -> None:
    """A relation between random matrices is about almost every outcome, and so cannot be asked of a single one."""
    for node in subterms(formula, bound=True):
        if node.op in _OF_EVENTS and _relates_random_matrices(node):
            raise InputError(f"a relation between random vectors is not an event; write norm(X - Y) == 0 in {node}")


def _given(term: Term, listed: Callable[[Sequence[Term]], str], bar: str) -> str:
    """The arguments of an average, a probability or one of Shannon's quantities."""
    if term.op == "entropy":
        before, after = (group.args for group in term.args)
    elif term.op == "information":
        before, after = term.args[:2], term.args[2].args
    else:
        count = 2 if term.op == "covariance" else 1
        before, after = term.args[:count], term.args[count:]
    return bar.join(filter(None, [listed(before), listed(after)]))


@writes_text(*_NAMES)
def _average_text(term: Term) -> Written:
    return f"{_NAMES[term.op]}[{_given(term, text_list, ' | ')}]", ATOM


@writes_text("probability", "entropy", "information")
def _conditional_text(term: Term) -> Written:
    return f"{'P' if term.op == 'probability' else term.op}({_given(term, text_list, ' | ')})", ATOM


@writes_text("almost_surely")
def _almost_surely_text(term: Term) -> Written:
    return text_form(term.args[0])


@writes_text("group")
def _group_text(term: Term) -> Written:
    return text_form(term.args[0]) if len(term.args) == 1 else (f"({text_list(term.args)})", ATOM)


@writes_text("law", "law_entropy", "is_independent", "is_discrete")
def _call_text(term: Term) -> Written:
    return f"{term.data or term.op.removeprefix('law_').removeprefix('is_')}({text_list(term.args)})", ATOM


@writes_text("is_distributed", "has_law")
def _distributed_text(term: Term) -> Written:
    return f"{text(term.args[0], SUM)} ~ {text(term.args[1])}", RELATION


@writes_text("joint_entropy")
def _joint_entropy_text(term: Term) -> Written:
    return f"entropy({text_list(term.args)})", ATOM


@writes_latex("joint_entropy")
def _joint_entropy_latex(term: Term) -> Written:
    return r"\mathrm{H}" + bracketed(latex_list(term.args)), ATOM


def _source(term: Term, write: Callable[[Term], str]) -> str:
    """Explicit variables with different sources are independent. Those with one source are read off one outcome."""
    index = term.args[1] if term.op == "draw" else term.args[0]
    return term.data if index is ZERO else f"{term.data}[{write(index)}]"


@writes_text("draw")
def _draw_text(term: Term) -> Written:
    return f"draw({_source(term, text)}, {text(term.args[0])})", ATOM


@writes_text("outcomes")
def _outcomes_text(term: Term) -> Written:
    rows = (f"{text(value)} w.p. {text(mass)}" for mass, value in zip(term.args[1::2], term.args[2::2], strict=True))
    return f"outcomes({_source(term, text)}, {', '.join(rows)})", ATOM


@writes_latex(*_NAMES)
def _average_latex(term: Term) -> Written:
    return _LETTERS[_NAMES[term.op]] + bracketed(_given(term, latex_list, r" \mid "), "[", "]"), ATOM


@writes_latex("probability", "entropy")
def _conditional_latex(term: Term) -> Written:
    letter = r"\mathbb{P}" if term.op == "probability" else r"\mathrm{H}"
    return letter + bracketed(_given(term, latex_list, r" \mid ").replace(r"\quad", r"\;")), ATOM


@writes_latex("information")
def _information_latex(term: Term) -> Written:
    first, second, given = (latex_list(group.args) for group in term.args)
    return r"\mathrm{I}" + bracketed(r" \mid ".join(filter(None, [f"{first}; {second}", given]))), ATOM


@writes_latex("almost_surely")
def _almost_surely_latex(term: Term) -> Written:
    return rf"{latex(term.args[0], RELATION)} \text{{ a.s.}}", RELATION


@writes_latex("group")
def _group_latex(term: Term) -> Written:
    return bracketed(latex_list(term.args)), ATOM


@writes_latex("law")
def _law_latex(term: Term) -> Written:
    if term.data == "Normal":
        return r"\mathcal{N}" + bracketed(f"{latex(term.args[0])}, {latex(term.args[1], ATOM)}^{{2}}"), ATOM
    name = r"\mathcal{N}" if term.data == "MultivariateNormal" else rf"\operatorname{{{term.data}}}"
    if term.data == "Gamma":
        return name + bracketed(rf"{latex(term.args[0])}, \text{{scale }} {latex(term.args[1])}"), ATOM
    return name + (bracketed(latex_list(term.args)) if term.args else ""), ATOM


@writes_latex("law_entropy")
def _law_entropy_latex(term: Term) -> Written:
    return r"\mathrm{H}" + bracketed(latex(term.args[0])), ATOM


@writes_latex("is_distributed", "has_law")
def _distributed_latex(term: Term) -> Written:
    return rf"{latex(term.args[0], SUM)} \sim {latex(term.args[1])}", RELATION


@writes_latex("is_independent", "is_discrete")
def _adjective_latex(term: Term) -> Written:
    words = "independent" if term.op == "is_independent" else "with finitely many values"
    return rf"{latex_list(term.args)} \text{{ {words}}}", RELATION


@writes_latex("is_independent_family", "is_iid")
def _family_latex(term: Term) -> Written:
    words = "i.i.d." if term.op == "is_iid" else "independent"
    return rf"{latex(term.args[0])} \text{{ {words} for }} {range_latex(term)}", RELATION
