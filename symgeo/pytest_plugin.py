"""Turns each claim into a test."""
