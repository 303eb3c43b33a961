"""Referees a LaTeX or Markdown document: its relations become claims, and their verdicts become findings."""
