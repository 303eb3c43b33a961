"""One formula, with no document round it."""

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.chains import Chain, split_chains
from symgeo.syntax.latex_reading.cleaning import clean
from symgeo.syntax.latex_reading.items import group
from symgeo.syntax.latex_reading.statements import read_quantity, read_relation
from symgeo.syntax.latex_reading.tokens import Token, spell, tokenize
from symgeo.syntax.latex_reading.tree import IMAGINARY, Node
from symgeo.syntax.latex_reading.usage import Usage, Vocabulary
from symgeo.syntax.latex_reading.writing import Writer

_FENCES = {"$", r"\(", r"\)", r"\[", r"\]"}
_DISPLAYS = ("equation", "align", "gather", "multline", "eqnarray", "displaymath")


def from_latex(text: str) -> str:
    """The formula text of a LaTeX formula. Raises InputError where it is ambiguous or has an unknown part."""
    if not isinstance(text, str):
        raise InputError(f"a LaTeX formula is text, not the {type(text).__name__} {text!r}")
    try:
        return _formula_text(text)
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


def _formula_text(text: str) -> str:
    chains = split_chains([token for token in clean(tokenize(text)) if not _is_fence(token)])
    if not chains:
        raise InputError("the formula is empty")
    vocabulary = _vocabulary(chains)
    formulas = [formula for chain in chains for formula in _read_chain(chain, vocabulary)]
    if len(formulas) > 1 and not all(chain.relations for chain in chains):
        raise InputError("a list of quantities is not a formula")
    if any(formula.has("complex") for formula in formulas):
        raise InputError("formula text has no complex variables")
    if any(IMAGINARY in formula.walk() for formula in formulas):
        raise InputError("i is ambiguous: it may be the imaginary unit, which formula text lacks, or a variable")
    writer = Writer(formulas)
    written = " and ".join(map(writer.text, formulas))
    if writer.legend:
        raise InputError(f"{next(iter(writer.legend.values()))} has no known meaning")
    return written


def _is_fence(token: Token) -> bool:
    return token.text in _FENCES or token.text.endswith(tuple(f"{{{name}}}" for name in _DISPLAYS))


def _vocabulary(chains: list[Chain]) -> Vocabulary:
    usage = Usage()
    for chain in chains:
        usage.observe(group(chain.tokens))
    written = [token.text for chain in chains for token in chain.tokens]
    special = {r"\Gamma", r"\psi"} if r"\Gamma" in written else set()
    may_be_complex = r"\pi" in written or (r"\sin" in written and r"\cos" in written)
    return Vocabulary([usage], special=frozenset(special), imaginary=may_be_complex and "e" in written)


def _read_chain(chain: Chain, vocabulary: Vocabulary) -> list[Node]:
    if chain.lead not in ("", "and", r"\land", r"\wedge"):
        raise InputError(f"{chain.lead!r} cannot be read inside a formula; give conditions on their own")
    if chain.listed or (chain.subjects and len(chain.relations) != 1):
        raise InputError(f"the commas of {spell(chain.tokens)} cannot be read")
    sides = [group(side) for side in chain.sides]
    if not chain.relations:
        return [read_quantity(sides[0], vocabulary)]
    links = [(group(subject), chain.relations[0].text, sides[1]) for subject in chain.subjects]
    links += [(sides[k], sign.text, sides[k + 1]) for k, sign in enumerate(chain.relations)]
    return [read_relation(*link, vocabulary) for link in links]
