"""The report as one HTML page that needs no script, font or network."""

import base64
import re
from collections.abc import Mapping
from functools import lru_cache
from xml.etree import ElementTree

import jinja2
from latex2mathml.converter import convert
from markupsafe import Markup

from symgeo.report.blocks import Report
from symgeo.report.prose import Prose, Span
from symgeo.report.tables import LATEX_HEADINGS
from symgeo.syntax.latex_layout import parts

# What it takes for a browser to set latex2mathml's output as TeX sets the formula.
_BEFORE = [
    (r"(\\operatorname\{[\w-]+\}|\\log|\\det)(?= *(?!\\left)[\\A-Za-z{])", r"\1\\,"),
    (r"\\(?:operatorname|mathrm)(\{[A-Za-z0-9-]+\})", r"\\text\1"),
    (r"\\bigg?[lr](?:\.|(?=\\))", " "),
    (r"(?<=[0-9]) (?=\\(?:log|exp|sin|cos|tan|arc|min|max|text))", r"\\,"),
    (r"\\lim_", r"\\lim\\limits_"),
]
_AFTER = [
    ("<mi>:</mi><mo>&#x0003D;</mo>", "<mo>:=</mo>"),
    (r"<mo([^>]*>(?:&#x0002F;|/)</mo>)", r'<mo lspace="0" rspace="0"\1'),
    (
        r"(?<=</mo>)(?<!29;</mo>)(?<!21;</mo>)(?<![)\]]</mo>)(?<![57]D;</mo>)<mo>&#x02212;",
        '<mo form="prefix">&#x02212;',
    ),
    (r"<mi>(&#x003(?:9.|A[0-9]);)", r'<mi mathvariant="normal">\1'),
]
_SCRIPTS = {"msup": 1, "msub": 1, "msubsup": 2}


def html_page(report: Report, pictures: Mapping[str, bytes]) -> str:
    """`pictures` has each figure as PNG, by the path of its fragment."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("symgeo.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"prose": _prose, "math": math_html}
    encoded = {path: base64.b64encode(picture).decode() for path, picture in pictures.items()}
    return environment.get_template("report.html").render(report=report, pictures=encoded, headings=LATEX_HEADINGS)


@lru_cache(maxsize=4096)
def math_html(latex: str, display: bool = False) -> Markup:
    """Browsers do not break a formula, so each part is an element of its own."""
    opening = '<math displaystyle="true">' if display else "<math>"
    return Markup("<wbr>".join(opening + _mathml(part.latex, display) for part in parts(latex)))


def _mathml(latex: str, display: bool) -> str:
    """The element without its opening tag."""
    for pattern, replacement in _BEFORE:
        latex = re.sub(pattern, replacement, latex)
    mathml = convert(latex, display="block" if display else "inline").partition(">")[2]
    for pattern, replacement in _AFTER:
        mathml = re.sub(pattern, replacement, mathml)
    return _with_whole_bases(mathml) if re.search(r"\\(binom|begin)", latex) else mathml


def _with_whole_bases(mathml: str) -> str:
    """latex2mathml gives a script its base and the brackets as three parts, which browsers set in a row."""
    root = ElementTree.fromstring(f"<math>{mathml}")
    for element in list(root.iter()):
        scripts = _SCRIPTS.get(element.tag)
        if scripts and len(element) > scripts + 1:
            base = ElementTree.Element("mrow")
            base[:], element[:-scripts] = element[:-scripts], [base]
    return ElementTree.tostring(root, encoding="unicode").removeprefix("<math>")


def _span(span: Span) -> Markup:
    match span.kind:
        case "math":
            written = math_html(span.content)
        case "code":
            written = Markup("<code>{}</code>").format(span.content)
        case "verdict":
            written = Markup('<span class="verdict {0}">{0}</span>').format(span.content)
        case "label":
            written = Markup("<i>{}</i>").format(span.content)
        case "strong":
            written = Markup("<b>{}</b>").format(span.content)
        case "page":
            return Markup("")
        case "text":
            written = Markup.escape(span.content)
    return Markup('<a href="#{}">{}</a>').format(span.link, written) if span.link else written


def _prose(prose: Prose) -> Markup:
    return Markup("").join(map(_span, prose))
