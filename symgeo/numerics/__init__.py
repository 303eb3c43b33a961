"""The forms of `symgeo.theory`, evaluated in mpmath, Arb and float64."""
