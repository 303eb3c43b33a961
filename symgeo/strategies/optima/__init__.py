"""The search for certificates about sup, inf, argmax and argmin."""
