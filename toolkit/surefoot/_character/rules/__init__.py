"""How one character makes one move. Start with `move.py`.

A rule is an ordinary function: it calls `sweep`, `collect_contacts` or `cast_rays`, and goes on with the answer.
It must be a pure function of the character and those answers, because the replay driver runs it more than once.
In here y is always up.
"""
