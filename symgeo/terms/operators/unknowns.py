"""Unknown functions of vectors, and the properties of unknown functions. Norms are Euclidean."""

from symgeo.terms.table import ANY, FUNCTION, MARK, MATRIX, NUMBER, PROPOSITION, a_name, declare

# A real function, defined on all matrices of these numbers of rows and columns.
declare("field", (NUMBER, NUMBER), FUNCTION, data=a_name, symbol=True)
declare("value_at", (FUNCTION, MATRIX), NUMBER, applies=True)
# Undefined where the function has no gradient. At a number, `grad` is read as a `diff`.
declare("gradient_at", (FUNCTION, MATRIX), MATRIX, spellings=("grad",), latex=r"\nabla #atom0#call1")

# Each is about a `function` of one number, or a `field`. `increasing` and `decreasing` are not strict.
PLAIN_PROPERTIES = ("convex", "concave", "increasing", "decreasing", "differentiable")
for _name in PLAIN_PROPERTIES:
    declare(f"is_{_name}", (FUNCTION,), PROPOSITION, spellings=(_name,), latex=rf"#0 \text{{ {_name}}}")
# smooth(f, L): differentiable, with an L-Lipschitz gradient. strongly_convex(f, mu): f(x) - mu |x|^2 / 2 is convex.
GRADED_PROPERTIES = {"lipschitz": "Lipschitz", "smooth": "smooth", "strongly_convex": "strongly convex"}
for _name, _words in GRADED_PROPERTIES.items():
    _pattern = rf"#0 \text{{ is }} #atom1\text{{-{_words}}}"
    declare(f"is_{_name}", (FUNCTION, NUMBER), PROPOSITION, spellings=(_name,), latex=_pattern)

# The kernel's own: (value, rows, columns) may stand for a symbol of this kind, whose name is the data.
for _name in ("field", "sequence_of_matrices"):
    declare(f"is_{_name}_value", (ANY, NUMBER, NUMBER), PROPOSITION, more=MARK, data=a_name)
