"""What a manager holds: bodies, their owners, their motion and their events."""
