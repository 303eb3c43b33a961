"""Asymptotic expansions with rigorous order terms."""
