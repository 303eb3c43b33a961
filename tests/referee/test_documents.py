"""Files, macros and the splitting of displays. Nothing here calls the prover."""

import random
import re

import pytest
from referee.papers import entries, write
from referee.test_steps import MACROS, PROVED

from symgeo import InputError
from symgeo.refereeing.review import judge_links, read_document
from symgeo.syntax.latex_reading.writing import Writer


def readings(path, **options):
    return [Writer([entry.node]).text(entry.node) if entry.node else None for entry in entries(path, **options)]


@pytest.mark.parametrize(
    ("preamble", "formula", "reading"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{a+b}", "(a + b)^2"),
        (r"\newcommand*\pow[2][2]{#2^{#1}}", r"\pow{a} + \pow[3]b", "a^2 + b^3"),
        (r"\def\ratio#1/#2;{\frac{#1}{#2}}", r"\ratio a+b/c;", "(a + b)/c"),
        (r"\let\old\epsilon \renewcommand{\epsilon}{\varepsilon}", r"\old + \epsilon", "epsilon + varepsilon"),
        (r"\let\oldsqrt\sqrt \renewcommand{\sqrt}[1]{\oldsqrt{#1\,}}", r"\sqrt{x}", "sqrt(x)"),
        (r"\newcommand{\a}{1}\providecommand{\a}{2}", r"\a", "1"),
        (r"\DeclareMathOperator*{\Ex}{\mathbb{E}}", r"\Ex[X]", "E[X]"),
        (r"\DeclarePairedDelimiter\ceil\lceil\rceil", r"\ceil*{x} + \ceil[\big]{z}", "ceiling(x) + ceiling(z)"),
        (r"\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2}", r"\ip{u}{v}", "dot(u, v)"),
        (r"\NewDocumentCommand\p{s O{2} m}{\IfBooleanT{#1}{-}#3^#2}", r"\p*{a} + \p[3]{b}", "-a^2 + b^3"),
        (r"\makeatletter\def\h{\@ifstar{2}{3}}\makeatother", r"\h* + \h", "2 + 3"),
        (r"\newif\iflong \longtrue \iflong\def\c{1}\else\def\c{2}\fi", r"\c", "1"),
        (
            r"\def\mk#1{\ifx\mk#1\else\expandafter\def\csname b#1\endcsname{\bar #1}\expandafter\mk\fi}\mk uv\mk",
            r"\bv",
            "v_bar",
        ),
        (r"\newcommand{\two}{\ensuremath{2}}", r"\two x", "2*x"),
    ],
)
def test_macros(tmp_path, preamble, formula, reading):
    assert readings(write(tmp_path, rf"\[ y = {formula} \]", preamble)) == [f"y == {reading}"]


def test_a_macro_that_cannot_be_expanded_is_named(tmp_path):
    (entry,) = entries(write(tmp_path, r"\[ y = \c{1} \]", r"\def\c#1{\ifnum#1=1 a\else b\fi}"))
    assert entry.trouble.startswith(r"\c ")


def test_a_definition_ends_with_its_group(tmp_path):
    body = r"\begin{lemma} \def\c{2} \[ y = \c \] \end{lemma} \[ z = \c \]"
    assert readings(write(tmp_path, body, r"\def\c{1}")) == ["y == 2", "z == 1"]


def test_macros_may_open_displays_and_keep_the_line_of_the_call(tmp_path):
    preamble = r"\def\be{\begin{equation}}\def\ee{\end{equation}}\newenvironment{calc}{\begin{align}}{\end{align}}"
    body = "\\be a = b \\ee\n\\begin{calc}\nc &= d \\\\\n&= h\n\\end{calc}"
    assert [entry.line for entry in entries(write(tmp_path, body, preamble))] == [2, 4, 5]


@pytest.mark.parametrize("preamble", [r"\def\a{\a}", r"\def\a{x\a\a}", r"\def\a{\b{x}}\def\b#1{\b{#1#1}}"])
def test_runaway_macros_are_refused(tmp_path, preamble):
    with pytest.raises(InputError, match=r"paper.tex:2: the macro \\. expands without end"):
        entries(write(tmp_path, r"$\a$", preamble))


@pytest.mark.parametrize(
    ("display", "links"),
    [
        (r"\begin{eqnarray} a &=& b \\ &\le& c \end{eqnarray}", ["a == b", "b <= c"]),
        (r"\begin{multline} a = b \\ + c \\ \times d \end{multline}", ["a == b + c*d"]),
        (r"\begin{align} a &= b & c &= d \\ u &= v \end{align}", ["a == b", "c == d", "u == v"]),
        (r"\begin{align} a &= b \\ -c &= d \end{align}", ["a == b", "-c == d"]),
        (r"\begin{align} a &= b && \text{by Lemma 1} \\[2pt] &< c \tag{*} \end{align}", ["a == b", "b < c"]),
        (r"\[ \begin{split} a &= \left( b \right. \\ &\left. + c \right) d \end{split} \]", ["a == (b + c)*d"]),
        (r"$$ a = b \quad (b > 0), \qquad c = d. $$", ["a == b", "b > 0", "c == d"]),
        (r"\[ a = b \] and so \[ \le c \]", ["a == b", "b <= c"]),
        (r"\[ a + b \]", [None]),
        ("\\[ a = b\n\nText. \\[ c = d \\]", [None, "c == d"]),
        ("% \\[ a = b \\]\n\\iffalse \\[ c = d \\] \\fi \\verb|$| \\begin{comment} \\[ u = v \\] \\end{comment}", []),
        (r"Inline, $a = b$. \begin{proof} Let $c = d$. Then $u = v$. \end{proof}", ["u == v"]),
    ],
)
def test_links(tmp_path, display, links):
    assert readings(write(tmp_path, "Of $a, c, u$. " + display)) == links


def test_the_document_tells_a_call_from_a_product(tmp_path):
    body = r"Let $a > 0$, and let $u$ be a function. Then \[ a(x + 1) = u(x + 1) = w(x + 1) . \]"
    first, second = entries(write(tmp_path, body))
    assert Writer().text(first.node) == "a*(x + 1) == u(x + 1)"
    assert "the product w" in second.trouble


def test_inputs_and_local_packages_are_followed(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "mine.sty").write_text(r"\newcommand{\half}{\frac12} \[ x = 0 \]")
    (tmp_path / "parts" / "one.tex").write_text("\n\n\\[ a = \\half \\]\\endinput \\[ x = 0 \\]")
    path = write(tmp_path, r"\include{parts/one} \input missing \[ b = 1 \]", r"\usepackage{amsmath, mine}")
    context, warnings = read_document(path)
    assert [(link.file, link.line) for link in context.links] == [(str(tmp_path / "parts/one.tex"), 3), (str(path), 2)]
    assert warnings == [f"{path}:2: warning: missing was not found"]


def test_files_outside_the_folder_need_leave(tmp_path):
    (tmp_path / "outside.tex").write_text(r"\[ a = 1 \]")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "outside.tex")
    path = write(tmp_path / "paper", r"\input{../outside} \input{link}")
    context, warnings = read_document(path)
    assert not context.links
    assert [warning.endswith("(see --allow)") for warning in warnings] == [True, True]
    assert len(entries(path, allow=[tmp_path])) == 2


def test_a_file_that_inputs_itself_is_refused(tmp_path):
    with pytest.raises(InputError, match="inputs itself"):
        entries(write(tmp_path, r"\input{paper}"))


def test_oversized_and_binary_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="more than 5,000,000 bytes"):
        entries(write(tmp_path, "x" * 5_000_000))
    with pytest.raises(InputError, match="not LaTeX or Markdown"):
        entries(write(tmp_path, "\0"))


def test_windows_files_read_as_clean_ones(tmp_path):
    path = write(tmp_path, "Erdős: % note\n\\[ a = b\n+ c \\]")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert [(entry.line, entry.end_line, entry.latex) for entry in entries(path)] == [(3, 4, "a = b + c")]


def test_markdown(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(
        "# 100% of {it}\nIt costs $5 or $6. `$$ x = 0 $$`\n\n```python\n$$ x = 0 $$\n```\n"
        "<!-- symgeo: assume a > 0 -->\n**Proof.** Hence $2a > a$, and\n$$\na + a = 2a\n$$\n```math\n3a > a\n```\n"
    )
    assert [(entry.line, entry.latex) for entry in entries(path)] == [(8, "2a > a"), (10, "a + a = 2a"), (13, "3a > a")]


def test_a_bad_note_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match=r"paper.tex:2: a note starts with one of assume"):
        entries(write(tmp_path, "% symgeo: asume x > 0"))


@pytest.mark.parametrize("opening", [r"\begin{lemma} ", r"\footnote{"])
def test_endless_nesting_is_refused(tmp_path, opening):
    with pytest.raises(InputError, match=r"paper\.tex:\d: .* nested more than 100 deep"):
        entries(write(tmp_path, opening * 200))


def test_angle_brackets_in_the_prose_are_not_formulas(tmp_path):
    assert readings(write(tmp_path, r"Let ⟨9⟩ be positive. Then \[ y = 2 \]")) == ["y == 2"]


def test_html_in_markdown_is_layout(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text('<p><strong>Lemma 1.</strong> Let \\(x > 0\\).</p>\n<p id="a">Then $x < 2x$.</p>')
    (entry,) = entries(path)
    assert (entry.scope.kind, entry.line, entry.latex) == ("theorem", 2, "x < 2x")


def test_a_power_after_the_expectation_of_a_sum_is_ambiguous(tmp_path):
    (entry,) = entries(write(tmp_path, r"\[ y = \mathbb{E}\left(\sum_{i=1}^n X_i\right)^2 \]"))
    assert "ambiguous" in entry.trouble


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("Then", "Après").encode("latin-1"),
        lambda text: text.replace(" - ", "\xa0−\xa0").replace(r"\alpha", "α").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    path = write(tmp_path, "Then\n\\[ y = 1 - \\alpha \\]")
    path.write_bytes(saved(path.read_text()))
    assert (readings(path), entries(path)[0].line) == (["y == 1 - alpha"], 3)


@pytest.mark.slow
def test_mutated_documents_are_judged_or_refused(tmp_path):
    pieces = re.findall(r"\\[a-z]+ ?|.", " ".join(PROVED), re.I)
    for seed in range(300):
        source = random.Random(seed)
        tokens = re.findall(r"\\[a-z]+ ?|.", source.choice(PROVED), re.I)
        for _ in range(source.randint(1, 4)):
            start = source.randrange(len(tokens))
            tokens[start : start + source.randint(0, 2)] = source.choices(pieces, k=source.randint(0, 2))
        try:
            context, _ = read_document(write(tmp_path, "".join(tokens), MACROS))
        except InputError:
            continue
        links = judge_links(context, lambda questions: dict.fromkeys(questions, InputError("no prover")))
        assert not [link for link in links if "failed with" in link.reason], seed
