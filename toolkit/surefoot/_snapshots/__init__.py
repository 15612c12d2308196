"""Snapshots of a whole manager."""
