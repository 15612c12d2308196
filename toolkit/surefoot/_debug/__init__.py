"""Pictures of levels and worlds. matplotlib and trimesh are imported only when one is made."""
