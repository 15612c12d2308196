"""Characters: the classes that users hold, the rules of movement, and the rounds that run them."""
