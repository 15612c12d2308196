"""Finding, choosing, checking and calling backends."""
