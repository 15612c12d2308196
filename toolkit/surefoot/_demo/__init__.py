"""What the command line shows off: an obstacle course, and a crowd that wanders."""
