"""Seeded sampling experiments."""
