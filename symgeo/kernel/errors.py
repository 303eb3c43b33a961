"""How the kernel says no."""


class Rejected(Exception):
    """A rule does not apply, or a certificate is wrong or too large to check. It says nothing about the claim."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)
