"""Rays, sweeps, overlaps and contacts, asked of the backends on behalf of users."""
