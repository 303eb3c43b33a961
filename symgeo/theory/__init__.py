"""The closed forms as SymPy objects, each written once."""
