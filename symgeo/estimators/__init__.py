"""Models fitted to users' data."""
