"""What the signs of arithmetic mean between vectors and matrices. Sizes that do not fit are refused."""

from collections.abc import Sequence

from symgeo.terms import ONE, ZERO, IllFormed, Sort, Term, call, num, unfold
from symgeo.terms.matrices import product, sizes, summands

LARGEST_POWER = 64


def shape(matrix: Term) -> tuple[Term, Term]:
    return sizes(unfold(matrix))


def same_shape(first: Sequence[Term], second: Sequence[Term]) -> bool:
    return list(map(summands, first[:2])) == list(map(summands, second[:2]))


def _described(matrix: Term) -> str:
    return "{} is {} by {}".format(matrix, *shape(matrix))


def require_square(matrix: Term) -> None:
    if not same_shape(shape(matrix), shape(matrix)[::-1]):
        raise IllFormed(f"the matrix must be square, and {_described(matrix)}")


def operation(op: str, args: tuple[Term, ...]) -> Term:
    """`add`, `mul`, `neg`, `div` or `pow`, with a matrix among the arguments."""
    if op == "add":
        return Term("matrix_add", _of_one_shape(args))
    if op == "mul":
        return _product(args)
    if op == "neg":
        return Term("matrix_scale", (num(-1), args[0]))
    if args[1].sort is not Sort.NUMBER:
        raise IllFormed(f"{args[1]} cannot be a divisor or an exponent; for a divisor write inv({args[1]})")
    if op == "div":
        return Term("matrix_scale", (Term("div", (ONE, args[1])), args[0]))
    return _power(args[0], unfold(args[1]))


def _of_one_shape(args: tuple[Term, ...]) -> tuple[Term, ...]:
    """The number 0 stands for the zero of any shape."""
    model = next(arg for arg in args if arg.sort is Sort.MATRIX)
    for arg in args:
        if arg.sort is not Sort.MATRIX and arg is not ZERO:
            advice = "; the identity is eye(d)" if any(x.data == "I" for x in arg.free) else ""
            raise IllFormed(f"{arg} is {arg.sort}, and {_described(model)}{advice}")
        if arg is not ZERO and not same_shape(shape(arg), shape(model)):
            raise IllFormed(f"the sizes differ: {_described(model)}, and {_described(arg)}")
    return tuple(Term("matrix_zero", shape(model)) if arg is ZERO else arg for arg in args)


def _product(factors: tuple[Term, ...]) -> Term:
    """A run of factors that is 1 by 1 in every size is a number."""
    numbers: list[Term] = []
    run: list[Term] = []
    for factor in factors:
        if factor.sort is not Sort.MATRIX:
            numbers.append(factor)
            continue
        if run and not same_shape(shape(run[-1])[1:], shape(factor)[:1]):
            raise IllFormed(f"the factors do not fit: {_described(run[-1])}, and {_described(factor)}")
        run.append(factor)
        if len(run) > 1 and shape(run[0])[0] is ONE and shape(factor)[1] is ONE:
            numbers.append(Term("trace", (product(*run),)))
            run = []
    if not numbers:
        return product(*run)
    number = numbers[0] if len(numbers) == 1 else Term("mul", tuple(numbers))
    return Term("matrix_scale", (number, product(*run))) if run else number


def _power(matrix: Term, exponent: Term) -> Term:
    if exponent.op != "num" or exponent.data.denominator > 1 or abs(exponent.data) > LARGEST_POWER:
        advice = f"; the transpose is {matrix}.T" if exponent.data == "T" else ""
        raise IllFormed(f"the power of a matrix is a whole number of size at most {LARGEST_POWER}{advice}")
    require_square(matrix)
    return Term("matrix_inverse", (matrix,)) if exponent.data == -1 else Term("matrix_power", (matrix, exponent))


def comparison(sign: str, left: Term, right: Term) -> Term:
    sides = _of_one_shape((left, right))
    if sign == "==":
        return Term("is_equal", sides)
    if sign == "!=":
        gap = left if right is ZERO else operation("add", (sides[0], operation("neg", sides[1:])))
        return call(">", call("norm", gap), 0)
    require_square(sides[0])
    return Term("matrix_order", sides, sign)


def element(matrix: Term, indices: Sequence[Term]) -> Term:
    """The indices count from 1."""
    if len(indices) != 2 and (len(indices) != 1 or shape(matrix)[1] is not ONE):
        raise IllFormed(f"an entry of a vector takes one index, and one of a matrix two; {_described(matrix)}")
    row, column = (*indices, ONE)[:2]
    return Term("entry", (matrix, row - 1, column - 1))
