"""What goes where in a report: page one, named hypotheses, measurements, folded proofs and the graph."""

import re
from xml.etree import ElementTree

import pytest

from symgeo import Claim, Erratum, Experiment, Hypotheses, InputError, Section, Step, derive
from symgeo.claims.loading import load
from symgeo.report.contents import compose
from symgeo.report.graph import dependencies
from symgeo.report.html import html_page, math_html
from symgeo.running import runner

helper = Claim("helper", "log(x) <= x - 1", where="x > 0")
base = Claim("base", "exp(x) >= 1 + x")
hidden = Claim("hidden", "exp(x) > x", uses=base)
main = derive(
    "main",
    "log(x)",
    [Step("<=", "x - 1", "by a famous bound", uses=helper), Step("<", "exp(x) + y", uses=hidden)],
    where="x > 0, y > 0, y < 7",
    source="My Paper, Lemma 1",
)
unconditional = Claim("unconditional", "y^2 >= 0")
loose = Erratum(Claim("loose", "x^2 > 0", expect="refuted"), kind="reading", summary="It fails at zero alone.")
measured = Claim(
    "measured", "2*a == m", experiment=Experiment("m", lambda rng, a: 2 * a + 0.03, at=[{"a": 3}], allowance=0.1)
)
ITEMS = [
    Section("What survives", "All of it.", kind="summary"),
    Section("My Paper", kind="part"),
    Section(
        "Results", holds=[Hypotheses("positive", "x > 0"), Hypotheses("small", "y > 0, y < 7", standing=True), base]
    ),
    *(main, unconditional, loose, measured),
    Section("Lemmas", kind="appendix"),
    *(helper, hidden, base),
]


@pytest.fixture(scope="module")
def page():
    document = load(ITEMS)
    return html_page(compose(document, runner.run(document, document.claims, jobs=1)), {})


def entry(page, id):
    return page.partition(f'id="claims:{id}"')[2].partition("</section>")[0]


def text(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def test_the_first_page_says_what_survives_and_what_kind_each_fault_is(page):
    opening = text(page.partition("</h1>")[2].partition("<nav>")[0])
    assert opening.startswith("What survives All of it. Readings that the text does not clearly assert loose")
    assert "It fails at zero alone." in opening and "Errors" not in opening


def test_a_section_holds_its_items_and_lemmas_stay_at_the_back(page):
    order = re.findall(r'id="claims:([a-z]+)"', page)
    assert order == ["base", "main", "unconditional", "loose", "measured", "helper", "hidden"]


def test_hypotheses_are_named_only_by_claims_that_have_them(page):
    statement = text(entry(page, "main").partition("<details>")[0])
    assert "(Lemma 1)" in statement and "under positive" in statement
    assert "7" not in statement and "small" not in statement
    assert "without small" in text(entry(page, "unconditional"))
    assert "under" not in text(entry(page, "base"))


def test_a_proof_folds_and_marks_the_authors_words(page):
    assert "Note, unchecked: By a famous bound." in text(entry(page, "main").partition("<details>")[2])
    assert "Its derivative is" in text(entry(page, "helper").partition("<details>")[2])


def test_an_experiment_shows_the_measured_value_beside_the_predicted_one(page):
    assert "a Quantity Measured Predicted Tolerance 3 m 6.03 6 0.1" in text(entry(page, "measured"))


def test_the_graph_passes_through_steps_and_leaves_out_implied_edges(page):
    assert set(re.findall(r"<title>(\w+): proved", page)) == {"base", "hidden", "helper", "main"}
    top = Claim("top", "1 > 0", uses=[main, base])
    assert dependencies([base, main, top]) == {base: [], main: [base], top: [main]}


@pytest.mark.parametrize("latex", [r"\binom{3}{k}^{2}", r"\begin{pmatrix}1&t\\0&1\end{pmatrix}^{-1}"])
def test_an_exponent_is_raised_over_its_whole_base(latex):
    base, _exponent = ElementTree.fromstring(math_html(latex)).find(".//msup")
    assert [part.tag for part in base][::2] == ["mo", "mo"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Section("a", kind="chapter"),
        lambda: Section("a", holds=["base"]),
        lambda: Hypotheses("empty", []),
        lambda: Erratum(loose.claim, kind="blunder"),
    ],
)
def test_a_wrong_option_is_an_input_error(make):
    with pytest.raises(InputError):
        make()
