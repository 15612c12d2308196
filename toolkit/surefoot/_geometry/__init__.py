"""Values that describe space: vectors, rotations and shapes."""
