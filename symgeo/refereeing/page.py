"""The review as one HTML page that needs no script, font or network."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from xml.etree import ElementTree

import jinja2
from latex2mathml.converter import convert
from markupsafe import Markup

from symgeo.refereeing.links import FINDINGS, STATUSES, Link

_TAGS = "math mrow mi mn mo mtext mspace mfrac msqrt mroot mstyle msub msup msubsup munder mover munderover"
_ELEMENTS = {*_TAGS.split(), "mtable", "mtr", "mtd", "mpadded", "mphantom", "menclose"}
_ATTRIBUTES = {"mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "displaystyle", "columnalign"}


def html_page(title: str, links: Sequence[Link], warnings: Sequence[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("symgeo.refereeing"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"math": _math, "heading": _heading}
    numbered = list(enumerate(links))
    counts = Counter(link.status for link in links)
    return environment.get_template("review.html").render(
        title=title,
        counts=[(status, counts[status]) for status in STATUSES],
        warnings=warnings,
        findings=[pair for status in FINDINGS for pair in numbered if pair[1].status == status],
        sections=[(name, list(group)) for name, group in groupby(numbered, key=lambda pair: pair[1].section)],
    )


def _heading(latex: str) -> str:
    return re.sub(r"\\label\{[^{}]*\}|\\(text\w+|emph|math\w+|symgeomath)|[{}$]", "", latex).replace("~", " ")


def _sized(latex: str) -> str:
    """Round brackets that hold something tall grow with it, as they did before the formula was cleaned."""
    opened: list[int] = []
    inserts: dict[int, str] = {}
    for bracket in re.finditer(r"(?<!\\)[()]", latex):
        if bracket.group() == "(":
            opened.append(bracket.start())
        elif opened:
            start = opened.pop()
            inside = latex[start : bracket.start()]
            if re.search(r"\\(frac|sum|int|prod)", inside) and inside.count("{") == inside.count("}"):
                inserts |= {start: r"\left", bracket.start(): r"\right"}
    return "".join(inserts.get(position, "") + character for position, character in enumerate(latex))


def _spaced(latex: str) -> str:
    """The converter spaces bars as relations, and puts nothing between log and what stands beside it."""
    latex = re.sub(r"\\([lr])(vert|Vert)\b", lambda bar: rf"\{'left' if bar[1] == 'l' else 'right'}\{bar[2]}", latex)
    return re.sub(r"\\(log|ln|exp|sin|cos|tan|det)\b(?![_^])", r"\\,\\\1\\,", latex)


def _math(latex: str) -> Markup:
    """MathML with only the elements that typeset. LaTeX that does not convert is shown as it was written."""
    try:
        root = ElementTree.fromstring(
            convert(_spaced(_sized(latex)).replace("<", r"\lt ").replace(">", r"\gt "), xmlns="")
        )
    except Exception:  # the converter has no one kind of error for bad input
        return Markup("<code>{}</code>").format(latex)
    for element in root.iter():
        if element.tag not in _ELEMENTS:
            return Markup("<code>{}</code>").format(latex)
        element.attrib = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    root.set("displaystyle", "true")
    return Markup(ElementTree.tostring(root, encoding="unicode", short_empty_elements=False))
