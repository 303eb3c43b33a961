"""Machine-checked mathematics for learning theory.

The public names are listed in `__init__.pyi`. Each is imported on first use, so `import symgeo` loads no heavy library.
"""

from importlib.util import find_spec as _find_spec

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if _find_spec("sklearn") is None:
    # `import *` and `help` fetch every listed name, and this one needs the data extra.
    __all__.remove("EpsilonPCA")
    __dir__ = __all__.copy
