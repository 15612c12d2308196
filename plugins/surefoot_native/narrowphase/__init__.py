"""Batches of queries against stored bodies and the trees of their meshes."""
