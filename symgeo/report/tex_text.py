"""Any Unicode text as ASCII LaTeX that prints it under pdflatex, and does nothing else."""

import re
import unicodedata

from symgeo.syntax.greek import GREEK


def _table(pairs: str) -> dict[str, str]:
    return {pair[0]: pair[1:] for pair in pairs.split()}


_TEXT = {character: f"\\{character}" for character in "#$%&_{}"}
_TEXT |= {"[": "{[}", "]": "{]}", "–": "--", "—": "---", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "‐": "-"}
_TEXT |= {
    character: f"\\{name}{{}}"
    for character, name in _table(
        """\\textbackslash ^textasciicircum ~textasciitilde <textless >textgreater |textbar "textquotedbl
        `textasciigrave §S ¶P †dag ‡ddag …dots °textdegree •textbullet ©copyright £pounds €texteuro «guillemotleft
        »guillemotright ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi đdj ĐDJ ðdh ÐDH þth ÞTH ½textonehalf ¼textonequarter
        ¾textthreequarters"""
    ).items()
}
_MATH = GREEK | _table(
    """≤le ≥ge ⩽le ⩾ge ≠ne ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≲lesssim ≳gtrsim ≺prec ≻succ ⪯preceq ⪰succeq
    ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast ⋆star ∘circ ⋄diamond ◇Diamond ⊗otimes ⊕oplus ⊤top ⊥perp ∥parallel ‖Vert ∞infty
    ∂partial ∇nabla ∑sum ∏prod ∫int √surd ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq ∪cup ∩cap ∖setminus ∅emptyset
    ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ↔leftrightarrow ↦mapsto ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow
    ↑uparrow ↓downarrow ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⋯cdots ℓell ✓checkmark □square ∆Delta ςvarsigma
    ℝmathbb{R} ℕmathbb{N} ℤmathbb{Z} ℚmathbb{Q} ℂmathbb{C} ℙmathbb{P} 𝔼mathbb{E}"""
)
_TEXT |= {character: rf"\ensuremath{{\{name}}}" for character, name in _MATH.items()}
_TEXT |= {"−": r"\ensuremath{-}", "′": r"\ensuremath{'}", "″": r"\ensuremath{''}"}
_TEXT |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", "`'^~=u.\"rHvck", strict=True)
)
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
_LONGEST_WORD = 24
# Such as "Theorem 2" and "eq. 5", which stay on one line.
_NUMBERED = re.compile(r"((?<![^ (])[A-Za-z]{2,12}\.?) (?=[0-9])")
_LETTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)


def escape(text: str) -> str:
    """Long words, such as addresses and formula text, can break anywhere, and preferably after punctuation."""
    written = "".join(map(_word, re.split(r"(\s+)", unicodedata.normalize("NFC", text))))
    return _NUMBERED.sub(r"\1~", written)


def _word(word: str) -> str:
    if word.isspace():
        return " "
    letters = [_letter(letter) for letter in _LETTER.findall(word)]
    written = ""
    for count, (letter, following) in enumerate(zip(letters, [*letters[1:], ""], strict=False), 1):
        written += letter
        if letter[-1:] in ("-", ",", "'") and following[:1] == letter[-1]:
            written += r"\kern0pt "  # TeX would join the two into another character.
        if len(letters) > _LONGEST_WORD and following:
            written += r"\allowbreak " if letter in tuple("/-.,+*=") else r"\penalty500 " * (count % 4 == 0)
    return written


def _letter(letter: str) -> str:
    """A character with its combining marks."""
    if letter in _TEXT:
        return _TEXT[letter]
    if letter.isascii() and letter.isprintable():
        return letter
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    if base in GREEK and len(marks) == 1 and marks[0] in _MATH_ACCENTS:
        return rf"\ensuremath{{\{_MATH_ACCENTS[marks[0]]}{{\{GREEK[base]}}}}}"
    if len(letter) > 1:
        return "".join(map(_letter, letter))
    plain = unicodedata.normalize("NFKC", letter)
    if plain != letter:
        script = _SCRIPTS.get(unicodedata.decomposition(letter).partition(" ")[0])
        return f"\\{script}{{{escape(plain)}}}" if script else escape(plain)
    return "" if unicodedata.category(letter) == "Cf" else f"{{[}}U+{ord(letter):04X}{{]}}"
