"""The tables of bodies and shapes, the pair filter, and keeping the backends in step with them."""
