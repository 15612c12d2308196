"""The four-wide bounding volume hierarchy that both phases use."""
