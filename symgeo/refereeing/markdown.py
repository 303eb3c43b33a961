"""Markdown with `$` mathematics, as LaTeX that has the same lines."""

import re

_HEADINGS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "paragraph")
_PIECE = re.compile(
    r"(?P<front>\A---\n.*?\n---$)"
    r"|^(?P<fence>```+|~~~+)[ \t]*(?P<language>[^\n]*)\n(?P<code>.*?)^(?P=fence)[ \t]*$"
    r"|<!--[ \t]*symgeo:(?P<note>[^\n]*?)-->"
    r"|\$`(?P<quoted>[^`\n]+)`\$"
    r"|<(?:strong|b|em)>(?P<marked>[A-Z][^\n<$]*)</(?:strong|b|em)>"
    r"|(?P<hidden><!--(?:(?!<!--).)*?-->|</?(?:p|div|span|a|br|li|ol|ul|img|em|strong|b|i)\b[^<>$\n]*>"
    r"|`[^`\n]+`|(?<=\])\([^()\s]*\))"
    r"|(?P<math>\$\$.+?\$\$|\\\[(?:(?!\s\\\[).)+?\\\]|\\\((?:(?!\\\().)+?\\\)"
    r"|\\begin\{(?P<name>[a-z]+\*?)\}(?:(?!\\begin\{(?P=name)\}).)+?\\end\{(?P=name)\}"
    r"|\$(?=\S)(?:[^$`\n]|\n(?!\n))*?(?<=[^\s\\])\$(?!\d))"
    r"|^(?P<level>#{1,6})[ \t]+(?P<title>[^\n$]*)"
    r"|^[> \t]*(?:\*\*?|__?)(?P<head>[A-Z][^\n*_$]*)(?:\*\*?|__?)"
    r"|(?P<escaped>\\.)|(?P<special>[%$#{}])",
    re.DOTALL | re.MULTILINE,
)


def markdown_as_latex(text: str) -> str:
    return _PIECE.sub(_translated, text)


def _translated(match: re.Match[str]) -> str:
    if match["math"]:
        return re.sub(r"(?m)^>+", "", match["math"])
    if match["quoted"]:
        return f"${match['quoted']}$"
    if match["fence"] and match["language"].strip() in ("math", "{math}"):
        return f"\\[\n{match['code']}\\]"
    if match["note"]:
        return f"\\symgeonote{{{match['note']}}}"
    if match["level"]:
        return f"\\{_HEADINGS[len(match['level']) - 1]}{{{re.sub('[%{}]', '', match['title'])}}}"
    if head := match["head"] or match["marked"]:
        return f"\\textbf{{{re.sub('[%{}]', '', head)}}}"
    return match["escaped"] or " " + "\n" * match.group().count("\n")
