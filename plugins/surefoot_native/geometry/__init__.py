"""Distances, sweeps and rays between two convex things."""
