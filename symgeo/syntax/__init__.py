"""Formula text, LaTeX and SymPy, each read into terms and written from them."""
