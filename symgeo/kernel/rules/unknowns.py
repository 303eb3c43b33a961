"""What the properties of an unknown function say at some points, and how an explicit function is shown to have them.

The function takes a number or a vector, and is defined everywhere. It is convex if it lies above a plane that touches
it at any given point. The slope of that plane is the gradient, if there is one.
"""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, rule, valid
from symgeo.kernel.instances import is_number
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.matrices.entries import PREFIX, in_coordinates
from symgeo.kernel.matrices.shapes import domain_shape, shape
from symgeo.kernel.regularity import continuity, smoothness
from symgeo.kernel.rules.matrix_signs import adding, new_matrix
from symgeo.terms import ZERO, Sort, Term, add, call, conjunction, fresh, is_random, substitute, var
from symgeo.terms.matrices import difference, inner, norm
from symgeo.terms.operators.unknowns import GRADED_PROPERTIES, PLAIN_PROPERTIES

PROPERTIES = frozenset(f"is_{name}" for name in (*PLAIN_PROPERTIES, *GRADED_PROPERTIES))
CURVED = ("is_convex", "is_concave", "is_strongly_convex")
DESCENT_LEMMA = "the descent lemma for a function with a Lipschitz gradient"
COCOERCIVITY = "co-coercivity of the gradient of a smooth convex function"
BOUNDED_GRADIENT = "the gradient of a Lipschitz function is bounded by its constant"
FERMAT = "Fermat's theorem: the gradient vanishes at an extremum"


def value(function: Term, x: Term) -> Term:
    return Term("value_at" if function.op == "field" else "apply", (function, x))


def gradient(function: Term, x: Term) -> Term:
    if function.op == "field":
        return Term("gradient_at", (function, x))
    t = fresh("t", function)
    return Term("diff", (value(function, t), t, x), 1)


def minus(x: Term, y: Term) -> Term:
    return difference(x, y) if x.sort is Sort.MATRIX else x - y


def scaled(factor: Term, x: Term) -> Term:
    return call("matrix_scale", factor, x) if x.sort is Sort.MATRIX else factor * x


def _dot(x: Term, y: Term) -> Term:
    return inner(x, y) if x.sort is Sort.MATRIX else x * y


def _length(x: Term) -> Term:
    return norm(x) if x.sort is Sort.MATRIX else call("abs", x)


def _above_plane(function: Term, x: Term, slope: Term, y: Term, curvature: Term = ZERO) -> Term:
    """How far the function is, at y, above a plane or a paraboloid through its value at x."""
    step = minus(y, x)
    height = value(function, y) - value(function, x) - _dot(slope, step)
    return height if curvature is ZERO else height - curvature * _dot(step, step) / 2


def _curvature(fact: Term) -> Term:
    return fact.args[1] if fact.op == "is_strongly_convex" else ZERO


def _of_its_kind(goal: Goal, function: Term, *points: Term) -> Iterator[Goal]:
    """The points are ones that the function can take."""
    for point in points:
        if function.op == "function":
            require(is_number(point), "the point is not a number")
        else:
            wanted = domain_shape(function)
            require(shape(point) == wanted and not is_random(point), "the point has another shape, or is random")
        yield goal.then(defined(point))


def _subject(goal: Goal, fact: Term, *kinds: str) -> Term:
    require(fact in goal.context.facts and fact.op in kinds, "not such a fact")
    require(fact.args[0].op in ("function", "field") and not is_random(fact), "not about an unknown function")
    return fact.args[0]


@rule()
def has_gradient(goal: Goal) -> Iterator[Goal]:
    """A smooth function is differentiable, and a differentiable one has a derivative everywhere."""
    if goal.proposition.op == "valid":
        require(goal.proposition.args[0].op == "is_differentiable", "not about a gradient")
        (function,) = goal.proposition.args[0].args
    else:
        (term,) = goal.about("defined")
        require(term.op == "diff" and term.data == 1 and term.args[0].op == "apply", "not a first derivative")
        function, *arguments = term.args[0].args
        require(function.op == "function" and arguments == [term.args[1]], "not that of an unknown function")
        yield from _of_its_kind(goal, function, term.args[2])
    facts = (fact for fact in goal.context.facts if fact.op in ("is_smooth", "is_differentiable"))
    require(any(fact.args[0] is function for fact in facts), "the function is not known to be differentiable")


def supporting_fact(fact: Term, x: Term, slope: Term) -> Term:
    function, name = fact.args[0], fresh("y", fact, x, slope).data
    y = Term("matrix", function.args, name) if function.op == "field" else var(name)
    height = _above_plane(function, x, slope, y, _curvature(fact))
    return Term("for_every", (call("<=" if fact.op == "is_concave" else ">=", height, 0), y))


@rule("convexity")
def supporting_plane(goal: Goal, fact: Term, x: Term, name: str | None) -> Iterator[Goal]:
    """The slope of the plane at x gets a new name. With none it is the gradient."""
    function = _subject(goal, fact, *CURVED)
    yield from _of_its_kind(goal, function, x)
    if name is None:
        slope = gradient(function, x)
        yield goal.then(defined(slope))
    else:
        symbol = new_matrix(goal, name, *function.args or (ZERO, ZERO), x)
        slope = symbol if function.op == "field" else var(name)
    yield adding(goal, supporting_fact(fact, x, slope))


def two_point_fact(fact: Term, x: Term, y: Term) -> Term:
    function = fact.args[0]
    if fact.op in ("is_increasing", "is_decreasing"):
        return call("<=" if fact.op == "is_increasing" else ">=", value(function, x), value(function, y))
    bound = fact.args[1] * _length(minus(x, y))
    if fact.op == "is_lipschitz":
        return call("<=", value(function, x) - value(function, y), bound)
    return call("<=", _length(minus(gradient(function, x), gradient(function, y))), bound)


@rule("the properties of the function")
def at_two_points(goal: Goal, fact: Term, x: Term, y: Term) -> Iterator[Goal]:
    function = _subject(goal, fact, "is_increasing", "is_decreasing", "is_lipschitz", "is_smooth")
    yield from _of_its_kind(goal, function, x, y)
    if fact.op in ("is_increasing", "is_decreasing"):
        yield goal.then(call("<=", x, y))
    yield adding(goal, two_point_fact(fact, x, y))


def cited_fact(facts: tuple[Term, ...], points: tuple[Term, ...]) -> tuple[str, Term]:
    """A textbook's consequence of one or two properties of one function."""
    function, constant = facts[0].args
    slopes = [gradient(function, point) for point in points]
    match [fact.op for fact in facts], points:
        case ["is_lipschitz"], [_]:
            return BOUNDED_GRADIENT, call("<=", _length(slopes[0]), constant)
        case ["is_smooth"], [x, y]:
            below, above = (_above_plane(function, x, slopes[0], y, bend) for bend in (constant, -constant))
            return DESCENT_LEMMA, conjunction([call("<=", below, 0), call(">=", above, 0)])
        case ["is_smooth", "is_convex" | "is_strongly_convex"], [x, y]:
            # For f - mu |x|^2 / 2, which is convex and (L - mu)-smooth.
            mu = _curvature(facts[1])
            change = minus(minus(*slopes), scaled(mu, minus(x, y)))
            height = _above_plane(function, x, slopes[0], y, mu)
            return COCOERCIVITY, call("<=", _dot(change, change), 2 * (constant - mu) * height)
    raise Rejected("no such theorem")


@rule("the properties of the function")
def by_textbook(goal: Goal, facts: tuple[Term, ...], points: tuple[Term, ...]) -> Iterator[Obligation]:
    require(bool(facts), "no such theorem")
    function = _subject(goal, facts[0], "is_smooth", "is_lipschitz")
    require(all(_subject(goal, fact, *CURVED) is function for fact in facts[1:]), "not about one function")
    yield from _of_its_kind(goal, function, *points)
    name, fact = cited_fact(facts, points)
    yield from (goal.then(defined(gradient(function, point))) for point in points)
    yield from (Cites(name), adding(goal, fact))


def extremum(fact: Term) -> tuple[Term, Term] | None:
    """The function and the point, for a fact that a value is the least or the greatest of all."""
    if fact.op != "for_every" or fact.args[0].op not in ("<=", ">="):
        return None
    body, y = fact.args
    for fixed, moving in (body.args, body.args[::-1]):
        is_value = fixed.op in ("apply", "value_at") and len(fixed.args) == 2 and y not in fixed.free
        if is_value and fixed.args[0].op in ("function", "field") and moving is value(fixed.args[0], y):
            return fixed.args[0], fixed.args[1]
    return None


@rule("the properties of the function")
def stationary(goal: Goal, fact: Term) -> Iterator[Obligation]:
    found = extremum(fact)
    if found is None or fact not in goal.context.facts:
        raise Rejected("not a fact about an extremum")
    slope = gradient(*found)
    is_flat = (
        call("==", slope, 0) if slope.op == "diff" else call("is_equal", slope, call("matrix_zero", *shape(slope)))
    )
    yield from (goal.then(defined(slope)), Cites(FERMAT), adding(goal, is_flat))


@rule()
def function_value(goal: Goal) -> Iterator[Goal]:
    """A function of a vector, or a sequence of vectors, takes one of its shape that is defined everywhere."""
    require(goal.proposition.op in ("is_field_value", "is_sequence_of_matrices_value"), "not such a goal")
    given, rows, cols, *marks = goal.proposition.args
    require(not marks and not is_random(given), "the value is random")
    wanted, kind = (collected(rows), collected(cols)), goal.proposition.op[3:-6]
    if given.op == kind:
        require(tuple(map(collected, given.args)) == wanted, "the value has another shape")
    elif kind == "field":
        require(given.op == "lambda" and given.args[0].sort is Sort.NUMBER, "not a real function")
        require(domain_shape(given) == wanted, "the function takes another shape")
        yield goal.then(Term("for_every", (defined(given.args[0]), given.args[1])))
    elif given.op == "lambda":
        body, index = given.args
        require(index.op == "var" and shape(body) == wanted and index not in (rows + cols).free, "not such a sequence")
        yield goal.then(Term("for_every", (defined(body), index)))
    else:
        require(given.op == "listed" and all(shape(member) == wanted for member in given.args), "not such a list")
        yield from (goal.then(defined(member)) for member in given.args)


def _separated(goal: Goal, function: Term) -> tuple[list[Term], list[Term]]:
    """New variables for the coordinates, and for each the summands of the function that depend on it alone."""
    body, x = function.args
    require(body.sort is Sort.NUMBER, "not a real function of one argument")
    if x.op == "var":
        name = fresh(x.data, goal.proposition, *goal.context.facts)
        return [name], [substitute(body, {x: name})]
    require(not any(s.data.startswith(PREFIX) for s in goal.context.free | goal.proposition.free), "a name is taken")
    body, grid = in_coordinates(function)
    names = [name for row in grid for name in row]
    require(bool(names) and not any(s.op == "matrix" for s in function.free), "not an explicit function")
    require(all(map(Context().known.shows, continuity(body, *names))), "the function may have gaps")
    form = linear(body)
    require(all(len(part.free.intersection(names)) <= 1 for part in form), "a summand has two coordinates")
    return names, [add(*(weight * part for part, weight in form.items() if name in part.free)) for name in names]


def _from_derivatives(statement: Term, names: list[Term], parts: list[Term]) -> Iterator[Term]:
    yield from (need for x, part in zip(names, parts, strict=True) for need in smoothness(part, x))
    slopes = list(map(derivative, parts, names))
    bends, constant = list(map(derivative, slopes, names)), statement.args[-1]
    match statement.op:
        case "is_increasing" | "is_decreasing":
            yield valid(call(">=" if statement.op == "is_increasing" else "<=", slopes[0], 0))
        case "is_lipschitz":
            yield valid(call("<=", add(*(slope**2 for slope in slopes)), constant**2))
        case "is_smooth":
            yield from (valid(call("<=", sign * bend, constant)) for bend in bends for sign in (1, -1))
        case "is_convex" | "is_strongly_convex" | "is_concave":
            sign = "<=" if statement.op == "is_concave" else ">="
            yield from (valid(call(sign, bend, _curvature(statement))) for bend in bends)


def _from_values(statement: Term, x: Term, part: Term, y: Term) -> Iterator[Term]:
    """For a function with kinks or jumps. A continuous function is convex if it is so at midpoints."""
    other = substitute(part, {x: y})
    if statement.op in CURVED:
        gap = part + other - 2 * substitute(part, {x: (x + y) / 2}) - _curvature(statement) * (x - y) ** 2 / 4
        yield from (*continuity(part, x), valid(call("<=" if statement.op == "is_concave" else ">=", gap, 0)))
    elif statement.op == "is_lipschitz":
        yield valid(call("<=", part - other, statement.args[1] * call("abs", x - y)))
    else:
        require(statement.op in ("is_increasing", "is_decreasing"), "the property needs derivatives")
        ordered = call("<=" if statement.op == "is_increasing" else ">=", part, other)
        yield valid(Term("implies", (call("<=", x, y), ordered)))


@rule("the derivatives or values of an explicit function")
def explicit_property(goal: Goal, is_smooth: bool) -> Iterator[Goal]:
    """For a function of one number, or a sum of such functions of the coordinates."""
    (statement,) = goal.about("valid")
    require(statement.op in PROPERTIES and statement.args[0].op == "lambda", "not about an explicit function")
    require(not is_random(statement), "the function is random")
    function = statement.args[0]
    require(statement.op not in ("is_increasing", "is_decreasing") or function.args[1].op == "var", "no such order")
    names, parts = _separated(goal, function)
    yield from (goal.then(defined(constant)) for constant in statement.args[1:])
    if statement.op == "is_lipschitz":
        yield goal.then(call(">=", statement.args[1], 0))
    if is_smooth:
        yield from map(goal.then, dict.fromkeys(_from_derivatives(statement, names, parts)))
        return
    require(statement.op in CURVED or sum(part is not ZERO for part in parts) <= 1, "two coordinates matter")
    y = fresh("y", statement, *names, *goal.context.facts)
    for x, part in zip(names, parts, strict=True):
        yield from map(goal.then, _from_values(statement, x, part, y))
