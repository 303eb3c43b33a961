"""The report as LaTeX files."""

import re
import textwrap

import jinja2

from symgeo.report.blocks import Report
from symgeo.report.prose import Prose, Span
from symgeo.report.tables import as_latex
from symgeo.report.tex_text import escape
from symgeo.syntax.latex_layout import parts


def tex_files(report: Report) -> dict[str, str]:
    """Each file's text, by its path."""
    environment = jinja2.Environment(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
        loader=jinja2.PackageLoader("symgeo.report"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"prose": _prose, "display": _display, "domain": _domain, "table": as_latex}
    files = {
        name: environment.get_template(name).render(report=report)
        for name in ("report.tex", "summary.tex", "symgeo-preamble.tex", "verdicts.tex")
    }
    template = environment.get_template("fragment.tex")
    files |= {f"{each.path}.tex": template.render(fragment=each) for each in report.fragments if each.path}
    return {name: _wrapped(text) for name, text in files.items()}


def _wrapped(text: str) -> str:
    """Short source lines: TeX refuses very long ones, and a change shows better."""
    options = {"break_long_words": False, "break_on_hyphens": False}
    return "".join("\n".join(textwrap.wrap(line, 120, **options)) + "\n" for line in text.splitlines())  # type: ignore[arg-type]


def _math(latex: str, style: str = "") -> str:
    # Letters beyond ASCII occur only inside \text.
    latex = re.sub(r"[^\x00-\x7f]", lambda found: escape(found[0]), latex)
    first, *rest = parts(latex)
    written = rf"\sgmath{{{style}{first.latex}}}"
    for part in rest:
        written += rf"\penalty{min(30 * part.reluctance, 2000)} \sgmath{{{style}{part.latex}}}"
    return written


def _display(prose: Prose) -> str:
    return _math(prose[0].content, r"\displaystyle ")


def _domain(prose: Prose) -> str:
    """Kept on one line if it can be, by making each of its spaces a poor place to break."""
    return "".join(_span(span).replace(" ", r"\penalty300\ ") if span.kind == "text" else _span(span) for span in prose)


def _span(span: Span) -> str:
    match span.kind:
        case "math":
            written = _math(span.content)
        case "code":
            written = rf"\texttt{{{escape(span.content)}}}"
        case "verdict":
            written = rf"\sgverdict{{{span.content}}}"
        case "label":
            written = rf"\textit{{{escape(span.content)}}}"
        case "strong":
            written = rf"\textbf{{{escape(span.content)}}}"
        case "page":
            return rf"\sgpage{{{span.link}}}{{~(p.~}}{{)}}"
        case "text":
            written = escape(span.content)
    return rf"\sglink{{{span.link}}}{{{written}}}" if span.link else written


def _prose(prose: Prose) -> str:
    return "".join(map(_span, prose))
