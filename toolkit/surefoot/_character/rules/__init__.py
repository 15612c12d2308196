"""How one character makes one move, as named steps. Start with `flow.py`.

A step reads the `Move` record and the contacts that the character touches. It ends by naming the next
step, either at once or after a question to the backend. In here y is always up.
"""
