"""The suite that holds every backend to the same behaviour."""
