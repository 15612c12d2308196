"""PLY, as text or in binary of either byte order."""
