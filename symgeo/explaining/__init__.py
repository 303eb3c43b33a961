"""Turns a checked certificate into a short argument that a person can read."""
