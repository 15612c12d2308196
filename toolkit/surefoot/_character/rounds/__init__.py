"""Run the rules for many characters at once: write their questions, call the hooks, hand out the answers."""
