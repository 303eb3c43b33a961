"""Whether a refuted link is an error. A counterexample is not enough: the hypothesis that it breaks may be far away."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from symgeo.refereeing.context import Context
from symgeo.refereeing.cues import Role
from symgeo.refereeing.edits import Edit, edits
from symgeo.refereeing.entries import NAMES, Entry, base_of
from symgeo.refereeing.kinds import family
from symgeo.refereeing.premises import quantities
from symgeo.refereeing.questions import Question
from symgeo.refereeing.rounding import is_beyond_rounding
from symgeo.syntax.latex_reading.tree import MOMENTS, Node, symbol
from symgeo.syntax.latex_reading.writing import describe

_NEAR = 12  # sentences
_DEGREES = {str(angle) for angle in range(15, 361, 15)}
_OTHER_ARITHMETIC = re.compile(
    r"contradict\w*|absurd|\bmodulo\b|\bcharacteristic (?:two|⟨|\d)|finite field|line to line|\bdegrees\b(?! of)"
)
_VAGUE = re.compile(
    r"\b(exists?|for some|sufficiently|enough|suitabl\w+|appropriate\w*|universal|absolute constants?|large|small)\b"
)
_REASON = re.compile(
    r"\b(since|because|as|using|by|due to|thanks to|under|assum\w+|suppos\w+|if|when|whenever|provided|in the"
    r"|for(?= (?:an?|this|these|such) ))"
    r"( +[\w@'-]+){1,12} *⟨?",
    re.I,
)
_BY_A_KNOWN_RESULT = re.compile(
    r"^(?i:by|using) (the )?([A-Z][\w'-]+ *$|[\w' -]*(inequality|formula|rule|identity|algebra|calculation))"
)
_TYING = re.compile(
    r"\b(binary|boolean|labels?|indicators?|optimum|optimality|stationary|equilibrium|fixed.point|steady.state|roots?"
    r"|orthogonal|orthonormal|normali[sz]ed|cent(?:e|)re?d|uncorrelated|unbiased|sums? to)\b",
    re.I,
)
_SOLVING = re.compile(r"\b(to zero|rearrang\w+|solution|equating|equations?|satisf(y|ies) the)\b", re.I)
_EQUATIONS = ("=", ":=", "=:", r"\equiv", r"\in", r"\leftarrow", r"\approx", r"\propto", r"\to")


@dataclass
class Case:
    """A refuted question, with the edit that was proved to mend it, if one was."""

    context: Context
    question: Question
    edit: Edit | None
    tried: list[Entry]  # further premises, with which it still seemed to fail

    @property
    def link(self) -> Entry:
        return self.question.problem.link

    @cached_property
    def names(self) -> set[Node]:
        problem = self.question.problem
        return set(quantities(problem.goal) | quantities(problem.selection.goal))

    @cached_property
    def letters(self) -> set[str]:
        problem = self.question.problem
        return {base_of(name) for name in problem.goal.free | problem.selection.goal.free}

    @cached_property
    def unused(self) -> list[Entry]:
        """What the document says of the link's symbols, and the counterexample was not held to."""
        used = {*self.question.sources, *self.tried}
        found = self.context.mentions(self.letters, self.link)
        beside = (entry for entry in found if entry.formula is self.link.formula and not entry.role.is_given)
        siblings = {entry for entry in beside if self.link.is_chained or entry.sign != "="}
        known = {entry.node for entry in used} - {None}
        return [entry for entry in found if entry not in used and entry not in siblings and entry.node not in known]

    def is_near(self, entry: Entry) -> bool:
        link = self.link
        is_own = entry.scope.is_argued and (entry.scope in link.scope.chain() or entry.scope.proves is link.scope)
        is_close = (
            abs(entry.sentence.number - link.sentence.number) <= _NEAR and entry.scope.section is link.scope.section
        )
        is_named = set(entry.formula.labels) & set(link.sentence.references)
        return is_own or is_close or bool(is_named) or entry.sentence.is_note

    def doubt(self, *, holds_on_a_range: bool) -> str:
        """What might save the link. It is an error only if nothing might."""
        doubts = [*self._about_the_text(), *self._about_the_reading(), *self._equations()]
        no_range_saves = not holds_on_a_range and self._is_false_everywhere() and not self._is_open()
        if not (no_range_saves and self._is_evident_slip()):
            doubts += [*self._reasons_in_words(), *self._far_equations(), *self._unknown_parts()]
            doubts += self._implicit_conditions()
            if not no_range_saves or self._descriptions():
                doubts += self._conditions_elsewhere()
        return doubts[0] if doubts else ""

    def _is_false_everywhere(self) -> bool:
        """No range of the variables can save an equation that is false on an open set, or a reversed inequality."""
        question = self.question
        if question.problem.goal.text == "==" and not question.statement.has("cases", "limit", "P"):
            is_smooth = not any(
                part.text in ("abs", "max", "min", "floor", "ceiling") for part in question.statement.walk()
            )
            # A mended equation holds, so this one does only where the edit makes no difference.
            mostly_fails = self.edit is not None and len(question.look.failed) >= len(question.look.passed)
            return mostly_fails or (question.look.fails_everywhere and is_smooth)
        is_reversed = self.edit is not None and self.edit.kind == "direction"
        return question.look.fails_everywhere and (is_reversed or self.link.role.is_given)

    def _is_open(self) -> bool:
        """Whether it may be a constraint on its variables. That a probability is not negative never is."""
        return bool(self.question.loose) and not self.link.role.is_given

    def _is_evident_slip(self) -> bool:
        """One small change to a large formula mends it, and no hidden fact would look like that change."""
        goal = self.question.problem.selection.goal
        if self.edit is None or self.edit.kind in ("name", "index") or goal.size < 12:
            return False
        changed = {base_of(part.head) for part in (self.edit.old, self.edit.new) if part.op in NAMES}
        is_described = any(entry.symbols & changed for entry in self._descriptions())
        is_negated_side = self.edit.kind == "sign" and self.edit.new in self.edit.goal.args
        is_negated_side = is_negated_side and not self.question.problem.selection.definitions
        if is_negated_side or (self.edit.kind == "exponent" and is_described):
            return False  # x = -x is how one shows that x is 0, and the square of a projection is itself
        return not (self.edit.kind == "exponent" and self.question.statement.has(*MOMENTS))  # X² may be X

    def _about_the_text(self) -> Iterator[str]:
        link = self.link
        if link.tentative:
            yield f"the word {link.tentative!r} suggests that it is not asserted as it stands"
        if link.defined is not None and link.defined in link.value.walk() and not link.is_chained:
            yield "it may be an assignment, or an equation to be solved"
        if not link.is_chained and any(
            len(set(edit.goal.args)) == 1 for edit in edits(self.question.problem.goal)[:200]
        ):
            yield "it may be an equation to be solved"
        for sentence in link.scope.sentences:
            is_close = link.scope.is_argued or abs(sentence.number - link.sentence.number) <= _NEAR
            if is_close and (found := _OTHER_ARITHMETIC.search(sentence.text)):
                yield f"the text near it speaks of {found.group()!r}"
        for entry in self.question.sources:
            binds = entry.defined is not None or self.question.problem.goal.text != "=="
            if entry.role is Role.ASSERTED:
                yield f"it may follow from something other than {entry.place}"
            elif binds and not self.is_near(entry):
                yield f"what {entry.place} says may no longer apply"

    def _about_the_reading(self) -> Iterator[str]:
        question, goal = self.question, self.question.problem.selection.goal
        if question.reduction.principles:
            yield "only the terms were compared, and the totals may still agree"
        if {symbol("i"), symbol("j")} & question.statement.free - question.integers and goal.text == "==":
            yield "i or j may be the imaginary unit"
        if not is_beyond_rounding(question):
            yield "its decimals may be rounded, or cut short"
        if any(part.text in ("sin", "cos", "tan") and part.args[0].text in _DEGREES for part in goal.walk()):
            yield "the angle may be in degrees"
        if goal.has("diff") and self.edit is None:
            yield "another symbol may depend on the variable of the derivative"
        if any(
            part.op == "integrate" and part.args[0].free and part.args[1] not in part.args[0].free
            for part in goal.walk()
        ):
            yield "an integrand may depend on a variable that it does not show"
        if self.link.vocabulary.has_torsion and goal.text == "==" and not goal.has("div", "function", "call", "opaque"):
            yield "the text works in a group or a field, where 2x may be 0"
        for name in sorted(question.problem.kinds.guessed, key=describe):
            yield f"{name.head.text} was taken for a matrix, and may be a number"
        if question.statement.has("shannon") and (self._descriptions() or not self._is_evident_slip()):
            yield "it may rest on a relation between the variables, such as independence"
        if question.abstraction.is_conditional and not question.is_coarse:
            yield "the expectation is conditional, or under a law that was not read"

    def _equations(self) -> Iterator[str]:
        for entry in self.unused:
            is_next_row = (
                entry.formula is self.link.formula and self.edit is None and entry.symbols == self.link.symbols
            )
            is_known = entry.order < self.link.order or entry.role is not Role.ASSERTED or is_next_row
            is_constraint = entry.sign in _EQUATIONS and is_known and not _is_calculation(entry)
            if is_constraint and self.is_near(entry) and self._is_about(entry):
                yield f"{entry.place} says {_shortened(entry.latex)}, which was not {'used' if entry.node else 'read'}"

    def _is_about(self, entry: Entry) -> bool:
        if entry.node is None:
            subject = entry.latex.partition(f" {entry.sign} ")[0].partition("_")[0]
            return subject in self.letters or entry.symbols <= self.letters
        if entry.node.op != "relation":
            return entry.node.op in ("or", "tends") and bool(quantities(entry.node) & self.names)
        is_pinned = entry.defined is not None and family(entry.defined) in self.names
        return is_pinned or quantities(entry.node) <= self.names

    def _reasons_in_words(self) -> Iterator[str]:
        """A reason that is given in words alone may be a hypothesis."""
        for clause in re.finditer(_REASON, self.link.sentence.text):
            says_little = clause[1].lower() == "as" and len(clause.group().split()) < 4
            says_little = says_little or bool(_BY_A_KNOWN_RESULT.search(clause.group()))
            if ("⟨" not in clause.group() or clause[1].lower() == "by") and self.letters and not says_little:
                yield f"the words {clause.group().strip()!r} were not understood"
        if not self.link.is_chained and self.letters and (found := _SOLVING.search(self.link.sentence.text)):
            yield f"the word {found.group()!r} suggests an equation to be solved"
        for sentence in self.link.scope.sentences:
            is_close = self.link.scope.is_argued or abs(sentence.number - self.link.sentence.number) <= 3
            if is_close and self.letters and (found := _TYING.search(sentence.text)):
                yield f"the text near it speaks of {found.group()!r}, which may tie its variables"

    def _far_equations(self) -> Iterator[str]:
        for entry in self.unused:
            if entry.sign in _EQUATIONS and entry.role.is_given and self._is_about(entry):
                yield f"{entry.place} says {_shortened(entry.latex)}, which may still apply"

    def _unknown_parts(self) -> Iterator[str]:
        for part in self.question.unknowns:
            yield f"it may rest on a property of {_shortened(describe(part))}"
        kinds = self.question.problem.kinds
        for name in sorted(self.question.random, key=describe):
            if not any(name == family(random).head for random in kinds.random):
                yield f"{name.text} is not declared to be random"

    def _implicit_conditions(self) -> Iterator[str]:
        """As in g(x) = 0, which restricts x in a way that cannot be known."""
        for entry in self.context.mentions(self.letters, self.link):
            is_condition = entry.role in (Role.HYPOTHESIS, Role.CASE) or entry.order < self.link.order
            is_own_step = entry.formula is self.link.formula and not entry.role.is_given
            if entry.node is None or entry.role is Role.DEFINITION or is_own_step or not is_condition:
                continue
            unknown = [part for part in entry.node.walk() if part.op in ("call", "opaque", "over", "grad")]
            hidden = {base_of(name) for part in unknown for name in part.free}
            if self.is_near(entry) and hidden & self.letters and (entry.role.is_given or not self.link.is_chained):
                yield f"{entry.place} says {_shortened(entry.latex)}, which may restrict its variables"

    def _descriptions(self) -> list[Entry]:
        return [entry for entry in self.unused if not entry.sign and entry.node is None and self.is_near(entry)]

    def _conditions_elsewhere(self) -> Iterator[str]:
        """A link that is true somewhere is an error only if the text says, in full, where it is meant to hold."""
        question = self.question
        for entry in self.unused:
            is_condition = entry.role is not Role.ASSERTED or entry.order < self.link.order
            if is_condition and (self.is_near(entry) or entry.sign) and self._constrains(entry):
                said = f"says {_shortened(entry.latex)}" if entry.sign else f"describes {_shortened(entry.latex)}"
                yield f"{entry.place} {said}, which the counterexample may break"
        for sentence in (self.link.sentence, *(entry.sentence for entry in question.sources)):
            if found := _VAGUE.search(sentence.text):
                yield f"the word {found.group()!r} may restrict it"
        ranged = [entry.defined or entry.node for entry in question.sources]  # y = 2x gives x no range
        declared = {base_of(name) for node in ranged if node for name in node.free}
        for name in sorted(self.letters - declared - set(map(base_of, self.link.quantified))):
            yield f"the text gives no range for {name}"
        if question.problem.goal.text == "==" and question.loose and self.edit is None:
            yield "it may be an equation that the variables are meant to satisfy"

    def _constrains(self, entry: Entry) -> bool:
        if entry.node is None:
            return entry.formula.is_display is False or entry.role.is_given or entry.symbols <= self.letters
        return (bool(quantities(entry.node) & self.names) and entry.defined is None) or self._is_about(entry)


def _is_calculation(entry: Entry) -> bool:
    """A step in the middle of a chain, or the value of an integral, holds for all values and ties none of them."""
    if entry.role is not Role.ASSERTED or entry.node is None or entry.defined is not None:
        return False
    return entry.is_chained or entry.node.has("integrate", "limit")


def _shortened(latex: str) -> str:
    return latex if len(latex) <= 60 else latex[:57] + "..."
