"""In a checkout, makes the top-level proofs/ importable as `symgeo.proofs`. The wheel carries the folder itself."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent.parent / "proofs")]
