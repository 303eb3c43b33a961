"""What the words before a formula say of it: that it is assumed, defined, quoted or asserted."""

import re
from enum import Enum


class Role(Enum):
    HYPOTHESIS = "a hypothesis"
    CASE = "a condition"  # holds for its own sentence
    DEFINITION = "a definition"
    CITED = "a cited result"
    SHOWN = "shown"  # by the prover, on the way to a link
    ASSERTED = "asserted"
    MENTIONED = "mentioned"

    @property
    def is_given(self) -> bool:
        return self not in (Role.ASSERTED, Role.MENTIONED)


_CUES = {
    Role.DEFINITION: r"defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|let(?:ting)?|set(?=\s*⟨)|setting"
    r"|put(?=\s*⟨)|putting(?=\s*⟨)"
    r"|writ(?:e|ing)(?=\s*⟨)|call(?:ed)?|introduc(?:e|ing)|substitut(?:e|ing|ion)(?=\s*⟨)|abbreviat\w+|where|here"
    r"|choos(?:e|ing)|choice|pick(?:ing)?|tak(?:e|ing)(?=\s*⟨)|notation"
    r"|update(?: rule)?|(?:updates?|iterates|iterations?|recursion)"
    r"(?: is| are| reads?| (?:is |are )?given by)?(?=[\s:]*⟨)",
    Role.HYPOTHESIS: r"suppos(?:e|ing)|assum(?:e|es|ed|ing|ption)|fix|consider|given(?! by)|such that|s\.t\.|satisfying"
    r"|subject to|requir(?:e|es|ing)|with(?=[\w\s-]{0,20}⟨)"
    r"|take(?= integers| real| any| an? )|following an?|constraints?",
    Role.CASE: r"if|iff|when|whenever|unless|provided|for(?= all| any| every| each| some|\s*⟨| an? | integers?| real"
    r"| positive| non)|in (?:the )?case|as long as|at(?=\s*⟨)"
    r"|solv(?:e|ing)(?=\s*⟨)|solutions? (?:of|to)|roots? of|\\forall|\\exists",
    Role.MENTIONED: r"(?:not|never|without)(?: need to)? (?:assum|requir|suppos)\w+",
    Role.CITED: r"recall(?:ing)?|well.known|it is known",
    Role.ASSERTED: r"then|we (?:\w+ )?(?:have|get|obtain|find|see|conclude|deduce|know|arrive|compute|bound)|thus|hence"
    r"|one (?:\w+ )?(?:has|gets|obtains|finds)|therefore|so|gives?|giving|yields?|yielding|impl(?:y|ies|ying)|follows"
    r"|holds?|becomes?|leaves|leads|shows?|prove|since|because|not(?:e|ing|ice)|observe|obeys|satisfies|reads|equals"
    r"|clearly|equivalently|simplifies|is(?=[\s:]*⟨)|are(?=[\s:]*⟨)|given by|\\implies|\\iff",
}
_CUE = re.compile("|".join(rf"(?<![\w-])(?P<{role.name}>{words})(?![\w-])" for role, words in _CUES.items()), re.I)
_TENTATIVE = re.compile(
    r"\b(suffic(?:es|ient to)|want|wish|need(?:s|ed)? to|goal|remains to|would|might"
    r"|equivalent to|only if|iff|not|no|never"
    r"|false|wrong\w*|incorrect\w*|fails?|mistake\w*|instead of|typo|erroneous\w*|naive\w*|tempting"
    r"|counterexample|whether"
    r"|contradict\w*|absurd|cannot|conjecture|either|or|up to|modulo|mod|approximat\w+|roughly"
    r"|(?:first|second|leading)[ -]order|heuristic\w*|ignoring"
    r"|drop(?:ping|ped|s)?|absorb\w+|omit\w*|discard\w*|keeping|truncat\w+|is it true|disprove"
    r"|neglect\w*|abus\w+|with (?:high )?probability(?= at least| ⟨\d+⟩,)|solv(?:e|es)"
    r"|equation for|condition)\b|n't|\?",
    re.I,
)
_TURN = re.compile(
    r"^\W*(otherwise|conversely|in general|case)\b|\b(general|other|remaining|second|last|opposite) (case|direction)"
    r"|\b(now|next|finally|instead)\b.{0,12}\b(suppose|assume|if)\b|\b(suppose|assume|if) (now|next|instead)\b",
    re.I,
)


def role_after(words: str, *, is_display: bool) -> Role | None:
    """The role of a formula that follows these words of its sentence. None if they do not say."""
    cues = list(_CUE.finditer(words + "⟨"))
    if not cues:
        return None
    cue = cues[-1]
    role, between = Role[cue.lastgroup or ""], words[cue.end() :]
    if role is Role.ASSERTED:
        is_part_of_supposition = cue.group().lower() in ("is", "are", "satisfies", "holds", "given by")
        earlier = role_after(words[: cue.start()], is_display=is_display) if is_part_of_supposition else None
        near = len(cues) > 1 and "," not in words[cues[-2].end() : cue.start()]
        return earlier if earlier and near and cues[-2].group().lower() != "for" else role
    # In "if A, B" and "for all x, B" the comma ends the condition.
    has_ended = re.search(r"⟩[^⟨]*[,:][^⟨]*$", between) and not re.search(r"\b(and|or|as|by|be)[\s:]*$", between)
    is_list = re.search(r"⟩\s*,\s*(?!we|one|it)(\w+\s+){0,3}$", between) and not is_display
    if (
        has_ended
        and not is_list
        and (role is not Role.DEFINITION or cue.group().lower() in ("where", "here") or is_display)
    ):
        return Role.ASSERTED if is_display else None
    if role is Role.CASE and is_display and re.search(r"(\w[,:]|\bthat)\s*$", between):
        return Role.ASSERTED
    if cue.group().lower() == "with" and is_display and "⟨" not in between and len(between.split()) > 2:
        return None
    return role


def tentative_word(words: str) -> str:
    """A word which shows that the author may not be asserting the formula as it stands."""
    found = _TENTATIVE.search(words)
    return found.group() if found else ""


def quantifies(words: str) -> bool:
    """Whether what follows these words ranges over all its values."""
    return bool(
        re.search(r"(\b(all|any|every|each)\b[\w\s-]{0,30}|\\forall\s*)(⟨\d+⟩(,| and|, and) ?[\w\s]{0,12})*$", words)
    )


def restricts(words: str, after: str, role: Role) -> bool:
    """Whether a condition picks out some values, as in "for all x with g(x) < 1", and is not said of them all."""
    if re.match(r",? for (all|any|every|each)\b", after):
        return False
    return role is Role.CASE or bool(re.search(r"⟩,? (with|such that|satisfying|for which|where|and)\s*$", words))


def is_an_alternative(words: str, after: str) -> bool:
    return bool(
        re.search(r"(⟩,? or|\b[Uu]nless|\bexcept( if| when| for| at)?)\s*$", words) or re.match(r",? or (if )?⟨", after)
    )


def is_standing(words: str) -> bool:
    return bool(
        re.search(r"\b(throughout(?! this)|henceforth|from now on|in what follows|this (paper|work))\b", words, re.I)
    )


def opens_a_case(words: str) -> bool:
    return bool(re.search(r"\b(suppos|assum)(e|ing)\b|\bcase\b", words, re.I))


def leaves_a_case(words: str) -> bool:
    """Whether the sentence turns from what was last supposed to what remains."""
    return bool(_TURN.search(words))


def names_a_value(words: str) -> bool:
    """Whether the words lead up to what a quantity is, as in "the density is" or "write it as"."""
    return bool(re.search(r"\b(is|are|as|by|be)[\s:,]*$", words))


def cites(words: str) -> bool:
    return "@cite" in words or bool(re.search(r"\([^()]*@ref[^()]*\)", words))
