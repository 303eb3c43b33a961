"""Integrands that are sums of powers times exponentials, sines and cosines of one power of the variable."""

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.rules.integral_table import Wave
from symgeo.strategies.integrals.products import Product, line, monomial, natural, product, summands
from symgeo.strategies.integrals.tasks import Task
from symgeo.terms import ONE, ZERO, Term, add, call, is_infinite, substitute, subterms


def without_phases(task: Task, term: Term) -> Term:
    """Each sine or cosine of a line, by the addition formula."""
    formulas = {}
    for node in subterms(term):
        if node.op in ("sin", "cos") and (found := line(task, node.args[0])) and found[0] is not ZERO:
            (c, s), (cx, sx) = ([call(op, angle) for op in ("cos", "sin")] for angle in (found[0], found[1] * task.x))
            formulas[node] = c * cx - s * sx if node.op == "cos" else s * cx + c * sx
    return substitute(term, formulas)


def waves(task: Task, term: Term) -> tuple[Wave, ...] | None:
    found = [_wave(task, part) for part in summands(task, without_phases(task, term))]
    return None if None in found else tuple(filter(None, found))


def single_waves(task: Task) -> tuple[tuple[Term, Term], ...]:
    """Weighted integrands with one sine or cosine each, if the integrand has a product of them."""
    part = product(task, task.body)
    turns = {base: exponent for base, exponent in part.powers.items() if base.op in ("sin", "cos")}
    found = waves(task, Product(powers=turns).term) if sum(map(natural, turns.values())) > 1 else None
    rest = part.without(*turns)
    return tuple(
        (task.tidy(rest.weight * weight), rest.shape * _turn(len(wave.sines) % 2 == 1, task.tidy(w * task.x**wave.p)))
        for wave in found or ()
        for w, weight in wave.harmonics(task.context).items()
    )


def _turn(is_sine: bool, angle: Term) -> Term:
    return ONE if angle is ZERO else call("sin" if is_sine else "cos", angle)


def by_parts_on_tail(task: Task, times: int) -> tuple[Term, Term, Term] | None:
    """The integrand as F' + swinging + steady, by repeated integration by parts. Only `steady` does not oscillate."""
    found, swinging, steady = [], [], []
    for part in summands(task, without_phases(task, task.body), keep_polynomials=True):
        turns = [base for base in part.powers if base.op in ("sin", "cos")]
        if not all(natural(part.powers[base]) for base in turns):
            return None
        size, wave = part.without(*turns).term, _wave(task, Product(powers={base: part.powers[base] for base in turns}))
        if wave is not None:
            kind = len(wave.sines) % 2
            harmonics = [(w * task.x**wave.p, weight) for w, weight in wave.harmonics(task.context).items()]
        elif len(turns) == 1 and part.powers[turns[0]] is ONE:
            kind, harmonics = int(turns[0].op == "sin"), [(turns[0].args[0], ONE)]
        else:
            return None
        for angle, weight in harmonics:
            if task.tidy(angle) is ZERO:
                steady.append(weight * size)
                continue
            # Each entry is an antiderivative of the one before, in the angle.
            cycle, amplitude = [call("cos", angle), call("sin", angle), -call("cos", angle), -call("sin", angle)], size
            for step in range(times):
                amplitude = task.tidy(amplitude / derivative(angle, task.x))
                found.append(weight * amplitude * cycle[(kind + step + 1) % 4])
                amplitude = task.tidy(-derivative(amplitude, task.x))
            swinging.append(weight * amplitude * cycle[(kind + times) % 4])
    return (add(*found), add(*swinging), add(*steady)) if found else None


def oscillates_for_ever(term: Term) -> bool:
    body, x = term.args[:2]
    turns = any(node.op in ("sin", "cos") and x in node.free for node in subterms(body))
    return turns and any(map(is_infinite, term.args[2:]))


def _wave(task: Task, part: Product) -> Wave | None:
    weight, s, decay, orders = part.weight, ONE, ZERO, set()
    frequencies: dict[str, list[Term]] = {"cos": [], "sin": []}
    if part.growth is not ZERO:
        if (found := monomial(task, part.growth)) is None:
            return None
        decay = task.tidy(-found[0])
        orders.add(found[1])
    for base, exponent in part.powers.items():
        if base is task.x:
            s += exponent
        elif base is -1 * task.x and natural(exponent):
            weight, s = weight * (-1) ** natural(exponent), s + exponent
        elif base.op in frequencies and 0 < natural(exponent) <= 12 and (found := monomial(task, base.args[0])):
            frequencies[base.op] += [found[0]] * natural(exponent)
            orders.add(found[1])
        else:
            return None
    if len(orders) > 1:
        return None
    return Wave(weight, s, orders.pop() if orders else ONE, decay, tuple(frequencies["cos"]), tuple(frequencies["sin"]))
