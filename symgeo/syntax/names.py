"""Which characters make a name, and which spellings are one name."""

import re
import unicodedata

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# A raised letter such as ⁿ is not part of a name: read as one, `xⁿ` would silently become a new variable.
_NOT_IN_NAMES = rf"\W{RAISED_DIGITS}¼-¾ªº\u02b0-\u02ff\u1d2c-\u1d61\u1d9b-\u1dbf\u2070-\u207f\u2150-\u218f"
NAME = re.compile(rf"[^\d{_NOT_IN_NAMES}][^{_NOT_IN_NAMES}]*")
_SAME_LETTER = {"ϵ": "ε", "µ": "μ", "ℎ": "h"}


def normal_name(name: str) -> str:
    """One spelling for a letter that differs only as pasted text does: italic, full width, ϵ for ε, µ for μ.

    Bold, script and lowered letters, and ϑ and ϕ, are other symbols to a mathematician, and stay so.
    """
    return "".join(map(_plain_letter, unicodedata.normalize("NFC", name.strip())))


def _plain_letter(letter: str) -> str:
    if not letter.isascii() and unicodedata.name(letter, "").startswith(("MATHEMATICAL ITALIC", "FULLWIDTH")):
        letter = chr(int(unicodedata.decomposition(letter).split()[-1], 16))
    return _SAME_LETTER.get(letter, letter)
