"""Figures, as Matplotlib objects."""
