"""What the prose says that a symbol is: "a positive integer n", "let f be convex", "X has mean μ"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Each word, with what it makes of its subject. A word that is not here leaves the description not understood.
_MEANINGS = {
    "positive": r"positive",
    "negative": r"negative",
    "nonnegative": r"non-?negative",
    "nonzero": r"non-?zero",
    "integer": r"integers?|whole",
    "natural": r"natural",
    "real": r"reals?",
    "number": r"numbers?|constants?|scalars?|parameters?",
    "complex": r"complex",
    "random": r"random|discrete|estimators?|r\.v\.s?",
    "independent": r"independent",
    "iid": r"iid|i\.i\.d\.?",
    "vector": r"vectors?|eigenvectors?",
    "matrix": r"matrix|matrices|operators?",
    "set": r"(sub)?sets?|(sub)?groups?|subspaces?|events?",
    "function": r"functions?|maps?|kernels?",
    "law": r"measures?|distributions?|density|densities",
    "symmetric": r"symmetric",
    "pd": r"pd",
    "psd": r"psd",
    "orthogonal": r"orthogonal",
    "invertible": r"invertible|non-?singular",
    "convex": r"convex",
    "differentiable": r"differentiable",
    "concave": r"concave",
    "increasing": r"(non-?de|in)creasing",
    "probability": r"probability",
}
_IDIOMS = {
    r"positive[ -]semi-?definite": "psd",
    r"positive[ -]definite": "pd",
    r"independent,?( and)? identically distributed": "iid",
    r"real-valued|pairwise independent|mutually|jointly|continuously|strictly": "",
    r"(⟨\d+⟩-valued)|(?<=measure) on ⟨\d+⟩|(?<=measures) on ⟨\d+⟩|of the same size|with finite second moments?": "",
    r"probability (measure|distribution|densit|vector)": r"\1",
}
_FILLERS = r"an?|the|any|all|each|every|some|two|three|arbitrary|fixed|given|variables?|points?|finite|and"
_BOUNDARY = (
    r"let|for|fix|take|given|consider|suppose|assume|be|is|are|of|with|where|if|that|then|when|here|to|in|on|by|as|over"
    r"|having|has|have|such|exists?|choose|pick|satisfying|whose|which|so|since"
)
_LIST = r"⟨\d+⟩(?:\s*(?:,|,? and)\s*⟨\d+⟩)*"
_WITH_CONSTANT = r"-(?:smooth|strongly[ -]convex|lipschitz(?: continuous)?)"
_ONLY_OF_MATRICES = {"symmetric", "orthogonal", "invertible"}
_LAWS = {"gaussian", "bernoulli", "rademacher", "subgaussian", "sub-gaussian"}
_RESTRICTING = {"even", "odd", "prime", "unit", "binary", "large", "small"}
_QUALIFIER = re.compile(r"\w+ly|quasi|pseudo|log|almost|either|maybe|perhaps")  # "possibly negative" is not negative
_KINDS = {"random", "vector", "matrix", "function", "set", "number"}
_MOMENTS = {"mean": "E", "expectation": "E", "variance": "Var"}


class Declaration(NamedTuple):
    formula: int  # its number in the sentence
    properties: frozenset[str]
    is_understood: bool
    restricts: bool = False  # it says something that was not understood, and is not just a name such as "the step"
    owner: int | None = None  # the formula whose mean, variance or constant of smoothness this one is


def declarations(text: str) -> Iterator[Declaration]:
    """One for each formula of a sentence."""
    text = re.sub(r"\([^()⟨]*@(ref|cite)[^()⟨]*\)", "", text).lower()
    for idiom, word in _IDIOMS.items():
        text = re.sub(idiom, word, text)
    last_random = None
    yield from _constants_of_functions(text)
    text = re.sub(rf"(⟨\d+⟩{_WITH_CONSTANT},?( and)? ?)+", "function ", text)
    for mention in re.finditer(_LIST, text):
        numbers = [int(number) for number in re.findall(r"\d+", mention.group())]
        before = _noun_phrase_before(text[: mention.start()])
        after, is_complete = _predicate_after(text[mention.end() :])
        moment = _MOMENTS.get(before[-1]) if before else None
        if moment and last_random is not None and len(numbers) == 1 and not after:
            yield Declaration(numbers[0], frozenset({moment}), is_complete, owner=last_random)
            continue
        meanings = [_meaning(word) for word in (*before, *after)]
        properties = frozenset(filter(None, meanings))
        properties |= {"function"} if "law" in properties else set()
        is_qualified = any(_QUALIFIER.fullmatch(word) and not _meaning(word) for word in (*before, *after))
        if is_qualified:
            properties &= _KINDS
        if {"not", "no"} & {*before, *after} or "or" in after or ("function" in properties and "random" in properties):
            properties = frozenset()
        if {*before, *after} & _LAWS and not properties & {"function", "set"}:
            properties |= {"random"}
        if properties & {"random", "iid", "independent"}:
            last_random = numbers[0]
        if before and after and len(numbers) > 1:  # in "a function ⟨0⟩, and ⟨1⟩ is ...", neither describes both
            properties = frozenset()
        if None in meanings:
            properties -= {"law"}  # it may be a signed measure, or a log density
        is_known = None not in meanings and ("matrix" in properties or not properties & _ONLY_OF_MATRICES)
        restricts = not is_known and bool(after or properties or _RESTRICTING & set(before))
        yield from (Declaration(number, properties, is_known and is_complete, restricts) for number in numbers)


def _constants_of_functions(text: str) -> Iterator[Declaration]:
    """As in "⟨0⟩ is ⟨1⟩-smooth and ⟨2⟩-strongly convex"."""
    for phrase in re.finditer(rf"⟨(\d+)⟩ (?:be|is)((?: an?| convex| and|,| ⟨\d+⟩{_WITH_CONSTANT})+)", text):
        for constant, word in re.findall(rf"⟨(\d+)⟩({_WITH_CONSTANT})", phrase[2]):
            name = re.sub("[ -]", "_", word[1:]).removesuffix("_continuous")
            yield Declaration(int(constant), frozenset({name}), True, owner=int(phrase[1]))


def _meaning(word: str) -> str | None:
    if re.fullmatch(_FILLERS, word):
        return ""
    return next((meaning for meaning, pattern in _MEANINGS.items() if re.fullmatch(pattern, word)), None)


def _noun_phrase_before(text: str) -> list[str]:
    phrase = re.split(rf"[⟩,;:()]|\b(?:{_BOUNDARY})\b", text)[-1]
    words = phrase.split()
    articles = [position for position, word in enumerate(words) if word in ("a", "an", "the")]
    words = words[max(articles, default=0) :]
    return [] if words[-1:] == ["and"] else words


def _predicate_after(text: str) -> tuple[list[str], bool]:
    """The words of "⟨0⟩ is a positive integer", and whether nothing more is said after them."""
    verb = re.match(r"\s*(?:be|is|are|to be)\b", text)
    rest = text[verb.end() :] if verb else text
    end = re.search(rf"[⟨,;:()]|\.(?:\s|$)|\b(?:{_BOUNDARY}|following|taking)\b|$", rest)
    assert end is not None
    words = rest[: end.start()].split()
    goes_on = re.match(
        r"(?:with|such|satisfying|having)\b(?![\w\s]*⟨)|(?:of|whose|which|in|on|following|taking|that)\b",
        rest[end.start() :],
    )
    if end.group() == "⟨" and verb and words[-1:] != ["and"]:
        return [], False  # as in "is a ⟨1⟩-smooth function"
    if verb:
        return words, not goes_on
    return [], not goes_on and words[:1] in ([], ["and"], ["we"], ["one"])
