"""An exact normal form: rational functions of variables, roots and transcendental parts."""
