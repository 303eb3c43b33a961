"""Terms as formula text. What the parser can read comes back as the same formula."""

from symgeo.terms import RELATIONS, SYMBOLS, Term, matrices, measures

RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)


def text(term: Term, level: int = RELATION) -> str:
    """The term, in brackets if it binds less tightly than `level`."""
    written, binding = matrices.text(term, text) or measures.text(term, text) or _scalar(term)
    return f"({written})" if binding < level else written


def _listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(text, terms))


def _summand(term: Term) -> str:
    if term.op == "neg":
        return f" - {text(term.args[0], PRODUCT)}"
    written = text(term, PRODUCT)
    return f" - {written[1:]}" if written.startswith("-") else f" + {written}"


def _scalar(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op in RELATIONS:
        return f"{text(args[0], SUM)} {op} {text(args[1], SUM)}", RELATION
    if op in SYMBOLS or op == "decimal":
        return term.data, ATOM
    match op:
        case "num":
            return str(term.data), PRODUCT if term.data.denominator > 1 else SIGN if term.data < 0 else ATOM
        case "add":
            return text(args[0], SUM) + "".join(map(_summand, args[1:])), SUM
        case "mul" if args[0].op == "num" and args[0].data == -1:
            return "-" + "*".join(text(arg, POWER) for arg in args[1:]), PRODUCT
        case "mul" if args[0].op == "num" and abs(args[0].data.numerator) == 1 < args[0].data.denominator:
            rest = "*".join(text(arg, POWER) for arg in args[1:])
            return f"{'-' * (args[0].data < 0)}{rest}/{args[0].data.denominator}", PRODUCT
        case "mul":
            return "*".join([text(args[0], PRODUCT), *(text(arg, POWER) for arg in args[1:])]), PRODUCT
        case "div":
            return f"{text(args[0], PRODUCT)}/{text(args[1], POWER)}", PRODUCT
        case "neg":
            return (
                (f"-{text(args[0])}", PRODUCT) if args[0].op in ("mul", "div") else (f"-{text(args[0], POWER)}", SIGN)
            )
        case "pow" if args[1].op == "num" and 2 * args[1].data == 1:
            return f"sqrt({text(args[0])})", ATOM
        case "pow":
            return f"{text(args[0], ATOM)}**{text(args[1], POWER)}", POWER
        case "and":
            return " and ".join(map(text, args)), RELATION
        case "forall":
            return f"{text(args[0])} for {args[1]} from {args[2]} to {args[3]}", RELATION
        case "lambda":
            return f"{args[1]} -> {text(args[0])}", RELATION
        case "integrate" | "summation":
            return f"{op}({text(args[0])}, ({_listed(args[1:])}))", ATOM
        case "limit" if term.data < 0 and args[2].op != "oo":
            return f"limit({_listed(args)}, from the left)", ATOM
        case "diff":
            written = f"diff({_listed(args[:2])}{f', {term.data}' * (term.data > 1)})"
            return (written, ATOM) if args[1] is args[2] else (f"{written} at {args[1]} = {args[2]}", RELATION)
        case "apply":
            return f"{text(args[0], ATOM)}({_listed(args[1:])})", ATOM
        case "named":
            shown = args if term.data.replaced(args) else args[: len(term.data.parameters)]
            return f"{term.data.name}({_listed(shown)})" if shown else term.data.name, ATOM
    return f"{op}({_listed(args)})" if args else op, ATOM
