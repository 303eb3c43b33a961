"""Greek letters, as characters and by name."""

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"

# Letters that look like Latin ones are left out, since TeX has no names for them.
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", [*_SMALL.split(), "omega", *_CAPITAL.split()], strict=True))


def latin_name(name: str) -> str:
    """The name with each Greek letter spelled out: `α_1` is `alpha_1`."""
    return "".join(GREEK.get(letter, letter) for letter in name)
