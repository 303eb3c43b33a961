"""Normal forms for matrices: words in symbolic dimension, and entries for literal sizes."""
