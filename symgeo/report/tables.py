"""The threshold table as text, CSV, JSON or LaTeX. Rows come from `symgeo.numerics.thresholds.threshold_table`."""

import csv
import io
import json
import textwrap
from collections.abc import Callable, Mapping, Sequence

Rows = Sequence[Mapping[str, str]]

LATEX_HEADINGS = {
    "alpha": r"\alpha",
    "lambda_minus": r"\lambda_-",
    "lambda_plus": r"\lambda_+",
    "epsilon_star": r"\epsilon_*",
    "r_star": r"r_*",
    "epsilon_upper": r"\epsilon_{\mathrm{upper}}",
    "cutoff": r"\lambda_{\mathrm{cut}}",
    "r": "r",
    "i_inverse": r"I_{-1}",
    "i_log": r"I_{\log}",
}

# What fits across the standard article class at any of its sizes, in the text's font and in that of footnotes.
_DIGITS_ACROSS = {"": 66, r"\footnotesize": 77}
_ROWS_ON_A_PAGE = 25


def as_text(rows: Rows) -> str:
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


def as_csv(rows: Rows) -> str:
    output = io.StringIO()
    writer = csv.DictWriter(output, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue()


def as_json(rows: Rows) -> str:
    return json.dumps([dict(row) for row in rows], indent=2) + "\n"


def as_latex(rows: Rows) -> str:
    """A fragment to \\input, which needs no package: one grid, or two, or else one value to a paragraph."""
    alpha, *names = rows[0]
    for groups in [names], [names[:2], names[2:]]:
        grids = [[{name: row[name] for name in (alpha, *group)} for row in rows] for group in groups]
        pages = [grid[at : at + _ROWS_ON_A_PAGE] for at in range(0, len(rows), _ROWS_ON_A_PAGE) for grid in grids]
        for font, room in _DIGITS_ACROSS.items():
            if max(map(_grid_width, grids)) <= room:
                return "".join(_latex_grid(page, font) for page in pages)
    return "".join(map(_latex_block, rows))


FORMATS: dict[str, Callable[[Rows], str]] = {"text": as_text, "csv": as_csv, "json": as_json, "latex": as_latex}


def _grid_width(rows: Rows) -> float:
    """In digits. An exponent takes more room than its text, and so do the headings of short numbers."""
    columns = [max(5, *(len(row[name]) + 4 * ("e" in row[name]) for row in rows)) for name in rows[0]]
    return sum(columns) + 2 * (len(columns) - 1)


def _latex_number(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    return mantissa + (rf"\times10^{{{exponent}}}" if exponent else "")


def _latex_grid(rows: Rows, font: str) -> str:
    columns = "l" * len(rows[0])
    heading = " & ".join(f"${LATEX_HEADINGS[name]}$" for name in rows[0])
    body = [" & ".join(f"${_latex_number(value)}$" for value in row.values()) + r" \\" for row in rows]
    opening = [
        rf"\begin{{center}}{font}\renewcommand{{\arraystretch}}{{1.2}}\setlength{{\tabcolsep}}{{0.5em}}",
        rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
        r"\hline",
    ]
    closing = [r"\hline", r"\end{tabular}", r"\end{center}", ""]
    return "\n".join([*opening, heading + r" \\", r"\hline", *body, *closing])


def _latex_block(row: Mapping[str, str]) -> str:
    lines = [r"\par\medskip", r"\begingroup\raggedright"]
    for name, value in row.items():
        label = rf"\makebox[4.5em][r]{{${LATEX_HEADINGS[name]}={{}}$}}"
        # Short source lines, since TeX refuses very long ones.
        lines += [rf"\noindent\hangindent=5.28em{label}%", textwrap.fill(_breakable(value), 100)]
        lines.append(r"\par\nopagebreak" if name == "alpha" else r"\par")
    return "\n".join([*lines, r"\endgroup", ""])


def _breakable(number: str) -> str:
    """Digits in groups of five, with spaces at which a line can break."""
    if "/" in number:
        terms = [" ".join(textwrap.wrap(term, 5)) for term in number.split("/")]
        return (" / " if len(number) > 11 else "/").join(terms)
    mantissa, mark, exponent = number.partition("e")
    whole, point, decimals = mantissa.partition(".")
    groups = " ".join(decimals[start : start + 5] for start in range(0, len(decimals), 5))
    return whole.replace("-", "$-$") + point + groups + (f"${{}}{_latex_number(mark + exponent)}$" if mark else "")
