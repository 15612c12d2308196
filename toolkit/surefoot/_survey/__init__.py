"""What can be learnt about a level whose up axis is y: its measures, and where there is room to stand."""
