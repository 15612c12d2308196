"""What users hold: components, groups, delegates, events, kinematic moves and the results of queries."""
