"""The drivers run the rules of movement and answer their queries. Both give the same bits.

`direct.py` calls a backend's function pointers from inside one kernel. `replay.py` works with every backend: it
sends the queries of all moves through the batched hooks, and runs the moves again with the answers.
"""
