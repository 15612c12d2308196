"""The reference backend: Bullet does the geometry."""
