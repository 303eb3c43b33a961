"""Reads LaTeX formulas as formula text. Where two readings remain, it says both and picks neither."""
