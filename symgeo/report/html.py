"""The report as one HTML page that needs no script, font or network."""

import base64
from collections.abc import Mapping
from functools import lru_cache

import jinja2
from latex2mathml.converter import convert
from markupsafe import Markup

from symgeo.claims.latex_layout import parts
from symgeo.report.blocks import Report
from symgeo.report.prose import Prose, Span
from symgeo.report.tables import LATEX_HEADINGS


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
    environment.filters |= {"prose": _prose, "math": _math}
    encoded = {path: base64.b64encode(picture).decode() for path, picture in pictures.items()}
    return environment.get_template("report.html").render(report=report, pictures=encoded, headings=LATEX_HEADINGS)


@lru_cache(maxsize=4096)
def _math(latex: str, display: bool = False) -> Markup:
    """Browsers do not break a formula, so each part is an element of its own."""
    opening = '<math displaystyle="true">' if display else "<math>"
    elements = (opening + _mathml(part.latex).partition(">")[2] for part in parts(latex))
    return Markup("<wbr>".join(elements))


def _mathml(latex: str) -> str:
    # Chromium spaces an operator's name as it does a plus sign.
    return convert(latex.replace(r"\operatorname", r"\mathrm"))


def _span(span: Span) -> Markup:
    match span.kind:
        case "math":
            written = _math(span.content)
        case "code":
            written = Markup("<code>{}</code>").format(span.content)
        case "verdict":
            written = Markup('<span class="verdict {0}">{0}</span>').format(span.content)
        case "text":
            written = Markup.escape(span.content)
    return Markup('<a href="#{}">{}</a>').format(span.link, written) if span.link else written


def _prose(prose: Prose) -> Markup:
    return Markup("").join(map(_span, prose))
