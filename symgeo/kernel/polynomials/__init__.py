"""Systems of polynomial inequalities, and exact checks that one has no real solution."""
