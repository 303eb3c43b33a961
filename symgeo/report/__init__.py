"""LaTeX and HTML reports."""
