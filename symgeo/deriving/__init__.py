"""Finds closed forms. SymPy and the tactics propose each line, and the kernel proves it."""
