"""The rules. Each reduces a goal to obligations that together imply it, or rejects."""
