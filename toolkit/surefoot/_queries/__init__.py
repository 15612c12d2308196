"""Casts and overlaps on slots and arrays. Nothing here knows a component."""
