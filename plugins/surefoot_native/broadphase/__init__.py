"""A dynamic tree over the bounding boxes of bodies."""
