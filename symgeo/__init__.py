"""Machine-checked mathematics for learning theory.

Every name is imported on first use, so `import symgeo` loads no heavy library.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "Claim": "claims.claim",
    "Citation": "claims.claim",
    "Step": "claims.derivation",
    "derive": "claims.derivation",
    "define": "claims.definitions",
    "Verdict": "claims.verdict",
    "ForAll": "claims.special",
    "Measure": "claims.measure_objects",
    "Finite": "claims.measure_objects",
    "imag_dilog": "claims.special",
    "Column": "claims.matrix_symbols",
    "Diagonal": "claims.matrix_symbols",
    "Outcomes": "claims.matrix_symbols",
    "PositiveSemidefinite": "claims.matrix_symbols",
    "RandomMatrix": "claims.matrix_symbols",
    "expectation": "claims.matrix_symbols",
    "Section": "claims.document",
    "Remark": "claims.document",
    "Erratum": "claims.document",
    "Figure": "claims.document",
    "ThresholdTable": "claims.document",
    "Experiment": "claims.experiment",
    "check": "strategies.runner",
    "cross_check": "strategies.cross_check",
    "verify": "strategies.runner",
    "collapse_threshold": "numerics.thresholds",
    "MarchenkoPastur": "numerics.marchenko_pastur",
    "wishart_eigenvalues": "simulation.wishart",
    "EpsilonPCA": "estimators.epsilon_pca",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symgeo' has no attribute {name!r}")
    return getattr(import_module(f"symgeo.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
