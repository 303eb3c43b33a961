"""Gathers how each part of a document uses its symbols, and the conventions that its prose states."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from symgeo.refereeing.declarations import Declaration
from symgeo.refereeing.outline import Scope, Sentence
from symgeo.syntax.latex_reading.items import Items, latex_of, split
from symgeo.syntax.latex_reading.usage import Usage, Vocabulary, key_of

_EVIDENCE = {"function": "called", "vector": "arrays", "matrix": "arrays", "set": "sets"}
_EVIDENCE |= dict.fromkeys(["number", "integer", "real"], "bare")
_BASE = re.compile(
    r"log(?:arithm)?s?\b[^.;]{0,60}?\bbase[\s-]*(?:of )?(\d+|two|ten|e)\b|base[\s-]*(\d+|two|ten|e)\b[^.;]{0,20}?log"
    r"|(binary|natural) logarithm|\\log[^.;]{0,30}\\log_\{?(2|10)\b",
    re.I,
)
_BASES = {"two": "2", "binary": "2", "ten": "10", "e": "", "natural": ""}
_COMPLEX = r"complex (?!ity)|imaginary|Fourier|characteristic function|\\mathbb\{C\}"
_FINITE = (
    r"finite (abelian )?(field|group)|abelian[^.]{0,12}group|\\mathbb ?\{F\}|\\mathbb ?\{Z\} ?(/|_\{?[pn2])|\bGF\("
)
_COMMUTATIVE = r"(?<!non-)\b(abelian|commutative)"
_OTHER_NORMS = r"\b(any|arbitrary|general|some|dual) norm\b|\bbe a norm\b|normed (vector )?space|Banach"
_CONTINUOUS = r"differential entrop|von Neumann|continuous random|density"
_SPECIAL = {
    r"\Gamma": r"[gG]amma (function|distribution)|\\Gamma ?(\\left)?\([^()]*[-+/\d]",
    r"\psi": r"digamma|\\psi.{0,200}\\Gamma|\\Gamma.{0,200}\\psi",
    r"\Phi": r"\\Phi[^.]{0,80}(standard (normal|Gaussian))|standard (normal|Gaussian)[^.]{0,80}\\Phi",
    r"\mathrm{B}": "[bB]eta (function|distribution)",
}


class Vocabularies:
    """Call `observe` for every formula and `listen` for every sentence, before asking for a vocabulary."""

    def __init__(self) -> None:
        self._own: dict[Scope, Usage] = defaultdict(Usage)
        self._sections: dict[Scope, Usage] = defaultdict(Usage)
        self._whole = Usage()
        self._texts: dict[Scope, list[str]] = defaultdict(list)
        self._bases: dict[Scope, str] = {}
        self._noted: dict[Scope, dict[str, bool]] = defaultdict(dict)
        self._spoken: dict[str, bool] = {}
        self._cache: dict[Scope, Vocabulary] = {}

    def observe(self, scope: Scope, usage: Usage) -> None:
        for total in (self._own[scope.proves or scope], self._sections[scope.section], self._whole):
            total.add(usage)

    def declare(self, sentence: Sentence, declaration: Declaration, items: Items) -> None:
        usage = Usage()
        subjects = split(split(items, {r"\in", ":", "=", ":=", r"\subset", r"\subseteq"})[0][0], {","})[0]
        for subject in subjects:
            if not (subject and subject[0].kind == "symbol" and all(item.is_script for item in subject[1:])):
                continue
            key = key_of(subject[0].text, subject[1:])
            kinds = {_EVIDENCE[name] for name in declaration.properties if name in _EVIDENCE}
            for kind in kinds - {"bare"} or kinds:
                getattr(usage, kind).add(key)
                if sentence.is_note and kind in ("called", "bare"):
                    self._noted[sentence.scope][key] = kind == "called"
            if declaration.properties:
                usage.variables.add(key)
        self.observe(sentence.scope, usage)

    def listen(self, sentence: Sentence, formulas: Sequence[str]) -> None:
        text = re.sub(r"⟨(\d+)⟩", lambda match: formulas[int(match[1])], sentence.text)
        self._texts[sentence.scope.section].append(text)
        is_display = any(formula.is_display for formula in sentence.formulas)
        if (stated := _BASE.search(text)) and not (is_display and stated[4]):
            base = next(filter(None, stated.groups())).lower()
            self._bases[sentence.scope] = _BASES.get(base, base)

    def of(self, scope: Scope, usage: Usage, items: Sequence[Items]) -> Vocabulary:
        """For a formula that has this usage and these sides."""
        if scope not in self._cache:
            self._cache[scope] = self._of_scope(scope)
        shared = self._cache[scope]
        written = " ".join(map(latex_of, items))
        is_wave = re.search(r"(e\}?\^|exp)", written) and re.search(r"\\pi|sin|cos", written)
        return replace(shared, layers=[usage, *shared.layers], imaginary=shared.imaginary or bool(is_wave))

    @cached_property
    def _usual_gamma_law(self) -> str:
        """That of the sections which have a gamma law and show which it is, if they agree."""
        texts = (" ".join(sentences) for sentences in self._texts.values())
        found = {_gamma_law(text) for text in texts if re.search(r"\{Ga(m|mma)?\}", text)} - {""}
        return found.pop() if len(found) == 1 else ""

    def _speaks_of(self, pattern: str) -> bool:
        """Anywhere in the document."""
        if pattern not in self._spoken:
            self._spoken[pattern] = any(
                re.search(pattern, text, re.I) for part in self._texts.values() for text in part
            )
        return self._spoken[pattern]

    def _of_scope(self, scope: Scope) -> Vocabulary:
        chain = list(scope.chain())
        text = " ".join(self._texts[scope.section])
        stated = [self._bases[outer] for outer in chain if outer in self._bases]
        everywhere = set(self._bases.values())
        noted = {key: called for outer in reversed(chain) for key, called in self._noted[outer].items()}
        return Vocabulary(
            [self._own[scope.proves or scope], self._sections[scope.section], self._whole],
            in_document=True,
            declared=noted,
            log_base=stated[0] if stated else everywhere.pop() if len(everywhere) == 1 else "",
            imaginary=bool(re.search(_COMPLEX, text)),
            special=frozenset(name for name, sign in _SPECIAL.items() if re.search(sign, text)),
            has_groups=bool(re.search(r"\b(group|ring|monoid)s?\b", text)) and not self._speaks_of(_COMMUTATIVE),
            has_torsion=self._speaks_of(_FINITE),
            has_entropies=self._speaks_of(r"\bentrop(y|ies)|mutual information") and not self._speaks_of(_CONTINUOUS),
            has_other_norms=self._speaks_of(_OTHER_NORMS),
            angles_are_means=bool(re.search(r"expect(ation|ed)", text)),
            gamma_law=_gamma_law(text) or self._usual_gamma_law,
        )


def _gamma_law(text: str) -> str:
    """By the words used, or by the density: a rate is raised to the shape above the line."""
    if re.search(r"\\frac\{\\?\w+ ?\^\{?\\?\w+\}?\}\{\\Gamma", text):
        return "rate"
    named = set(re.findall(r"\bshape\b[^.]{0,40}?\b(rate|scale)\b", text))
    return named.pop() if len(named) == 1 else ""
