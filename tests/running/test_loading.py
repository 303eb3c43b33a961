import sys
from fractions import Fraction
from pathlib import Path

import pytest

from symgeo import Claim, Erratum, InputError, Remark
from symgeo.claims.loading import load

ONE = '[[claim]]\nid = "a"\nstatement = "x^2 >= 0"\n'
HEAD = "from symgeo import Claim, Erratum, Section, Step, derive\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def ids(*sources):
    return [claim.id for claim in load(sources).claims]


def test_every_toml_key_reaches_the_claim():
    text = """format = 1
    [[claim]]
    id = "tangent"
    statement = "log(u) <= u - 1"
    where = "u > 0"
    [[claim]]
    id = "b"
    statement = "f(n) >= 1"
    define = ["f(t) = 1/t + log(t)"]
    where = ["n > 0"]
    integer = ["n"]
    uses = ["tangent", { id = "tangent", values = { u = "1/n" } }]
    assumes = ["a premise"]
    example = { n = 3 }
    witness = { n = 0.10000000000000000001 }
    hints = { split = ["n > 2", 1] }
    about = "About."
    source = "Source."
    expect = "proved"
    """
    tangent, claim = load([write("c.toml", text)]).claims
    assert list(map(str, claim.conditions)) == ["n in Integers", "n > 0"]
    assert [use.lemma for use in claim.uses] == [tangent, tangent]
    assert str(claim.uses[1].values) == "((u, 1/n),)"
    assert Fraction(claim.witness[0][1].data) == Fraction(10**19 + 1, 10**20)
    assert (claim.assumes, claim.about, claim.source, claim.expect) == (("a premise",), "About.", "Source.", "proved")
    assert str((claim.example, claim.hints[0].terms)) == "(((n, 3),), (n > 2, 1))"


def test_a_file_saved_on_windows_reads_the_same():
    assert ids(write("C.TOML", b"\xef\xbb\xbf" + ONE.replace("\n", "\r\n").encode())) == ["a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no claims found"),
        (ONE + ONE, "duplicate id 'a'"),
        (ONE + 'wher = ["x > 0"]', "claim 'a': unknown key 'wher'; did you mean 'where'"),
        (ONE.replace("[[claim]]", "[[claims]]"), "unknown key 'claims'"),
        (ONE.replace("[[claim]]", ""), r"unknown key 'id'; each claim starts with a line \[\[claim"),
        (ONE.replace("x^2", "foo(x)"), "claim 'a': unknown function 'foo' at column 1"),
        (ONE + 'where = "x > > 0"', "claim 'a': expected .* at column 5"),
        (ONE + "where = 3", "where must be text"),
        (ONE + 'expect = "true"', "expect is one of"),
        (ONE + 'uses = ["a"]', "not an earlier claim"),
        (ONE + "witness = { x = inf }", "witness.x must be a finite number"),
        (ONE + "witness = { y = 1 }", "'y' is not a variable"),
        (ONE + 'source = "open', "not valid TOML"),
        (ONE + 'where = "α > alpha"', "'α' and 'alpha' would be two variables"),
        ('[[claim]]\nstatement = "1 > 0"', "claim number 1: the key 'id' is missing"),
        ("format = 2\n" + ONE, "format = 2 is unknown"),
        (ONE.encode("utf-16"), "save the file as UTF-8"),
    ],
)
def test_bad_toml_names_the_file_and_the_cause(text, message):
    with pytest.raises(InputError, match=rf"^c\.toml: .*{message}"):
        load([write("c.toml", text)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "no claims found"),
        ("a = Claim('a', 'x >')", "line 2: claim 'a': expected .* column 4"),
        ("a = Claim('a'", "line 2, column 10"),
        ("1/0", "line 2: ZeroDivisionError"),
        ("raise SystemExit(0)", "line 2: SystemExit"),
        ("a = Claim('a', '1 > 0')\nClaim('b', '0 > 1')", "line 3: assign this Claim"),
        ("a = Claim('a', '0 > 1')\na = Claim('b', '1 > 0')", "line 3: 'a' already names the item of line 2"),
        ("a = derive('a', '1', [Step('>', '0')])\nb = Claim('a.1', '1 > 0')", "duplicate id 'a.1'"),
        ("a = Erratum(Claim('a', '1 > 0'))", 'needs expect="refuted"'),
    ],
)
def test_bad_python_names_the_file_and_the_line(text, message):
    with pytest.raises(InputError, match=rf"^c\.py: .*{message}"):
        load([write("c.py", HEAD + text)])


def test_an_imported_claim_is_listed_once_where_it_was_written():
    write("d/a.py", HEAD + "from lemmas import late\nfirst = [Claim('a1', '1 > 0'), Claim('a2', '2 > 0', uses=late)]")
    write("d/lemmas.py", HEAD + "early = Claim('early', '1 > 0')\nlate = Claim('late', '1 > 0')")
    write("d/sub/z.toml", ONE)
    write("d/pyproject.toml", "[project]")
    write("d/.hidden/h.py", "1/0")
    path = list(sys.path)
    assert ids("d") == ["a1", "a2", "early", "late", "a"]
    assert ids("d/a.py", "d/a.py") == ["late", "a1", "a2"]
    assert sys.path == path


def test_a_package_has_relative_imports_and_chapters():
    write("book/__init__.py", "CHAPTERS = ('one', 'another')")
    write("book/one.py", HEAD + "x = Claim('x', '1 > 0')")
    write("book/another.py", HEAD + "from .one import x\ny = Claim('y', '1 > 0', uses=x)")
    write("book/aside.py", HEAD + "z = Claim('z', '1 > 0')")
    assert ids("book") == ["x", "y", "z"]


def test_files_of_one_name_and_edited_files_are_not_confused():
    for folder in "pq":
        write(f"{folder}/random.py", HEAD + f"a = Claim('{folder}', '1 > 0')")
    assert ids("p", "q") == ["p", "q"]
    write("p/random.py", HEAD + "a = Claim('r', '1 > 0')")
    assert ids("p") == ["r"]
    assert hasattr(sys.modules["random"], "shuffle")


def test_a_duplicate_across_files_names_both():
    with pytest.raises(InputError, match=r"b\.toml: duplicate id 'a', first in a\.toml"):
        load([write("a.toml", ONE), write("b.toml", ONE)])


def test_errata_and_unnamed_lemmas_take_their_places():
    false = Claim("false", "0 > 1", expect="refuted")
    true = Claim("true", "1 > 0", uses=Claim("lemma", "2 > 0"), steps=[Claim("step", "3 > 0")])
    document = load([false, Remark("note", "Text."), Erratum(false, correction=true)])
    assert [type(item).__name__ for item in document.items] == ["Remark", "Erratum", "Claim", "Claim"]
    assert [claim.id for claim in document.claims] == ["false", "lemma", "true"]
    assert [claim.id for claim in document.select(["step", "*e"])] == ["false", "true", "step"]
    with pytest.raises(InputError, match="it is a remark"):
        document.select(["true", "note"])
