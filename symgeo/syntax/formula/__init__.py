"""Formula text: its grammar, and by subject how each notation is read and how it is written as text and as LaTeX."""
