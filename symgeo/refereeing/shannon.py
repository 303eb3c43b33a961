"""H(X | Y) and I(X; Y) as Shannon's quantities, in a text about the entropy of discrete variables."""

import re

from symgeo.refereeing.kinds import letter_of
from symgeo.syntax.latex_reading.tree import Node


def shannon_layout(call: Node) -> str | None:
    """The formula text of the call, with # for each argument. None if it is neither quantity."""
    if call.op != "call" or call.args[0].op != "symbol" or re.search("[_^']", call.args[0].text):
        return None
    inside, bar, given = call.text[1:-1].partition("|")
    groups = [group.strip() for group in re.split("[;:]", inside)]
    if re.search(r"[;:|\\]", given) or "\\" in inside:
        return None
    if letter_of(call) == "H" and len(groups) == 1:
        return f"entropy({inside} {bar}{given})"
    if letter_of(call) == "I" and len(groups) == 2:
        return f"information({', '.join(f'({group})' if ',' in group else group for group in groups)} {bar}{given})"
    return None
