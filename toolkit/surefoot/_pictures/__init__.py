"""Pictures of levels. matplotlib is an extra, so it is imported only when one is drawn."""
