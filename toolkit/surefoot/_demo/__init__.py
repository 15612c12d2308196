"""What the command line shows off: an obstacle course, a crowd that wanders, and a game."""
