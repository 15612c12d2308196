"""The optional hook through which a backend hands over its hooks as C functions."""

from collections.abc import Mapping
from typing import NamedTuple

import pluggy


class FunctionPointer(NamedTuple):
    """One hook as a C function. The backend keeps both addresses valid until it is closed.

    Attributes:
        function: The function's address.
        user_data: An address or any other integer, which is passed as its first argument.
    """

    function: int
    user_data: int = 0


class PointerHooks:
    """Since API version 2. When both phases have this hook, a whole move runs without Python."""

    @pluggy.HookspecMarker("surefoot")
    def function_pointers(self) -> Mapping[str, FunctionPointer] | None:
        """This phase's functions by name, or `None` to offer none. It is called before the first move.

        A broadphase gives the first two of these, and a narrowphase the other four:

        ```c
        int64_t set_boxes(void *user_data, const int32_t *ids, const double *boxes, int64_t count);
        int64_t find_in_boxes(void *user_data, const double *boxes, int64_t count,
                              int32_t *rows, int64_t capacity);

        int64_t set_bodies(void *user_data, const BODY *bodies, int64_t count);
        int64_t contacts(void *user_data, const QUERY *queries, int64_t count,
                         const int32_t *candidates, HIT *rows, int64_t capacity);
        int64_t sweep(void *user_data, const QUERY *queries, int64_t count,
                      const int32_t *candidates, HIT *rows, int64_t capacity);
        int64_t raycast(void *user_data, const RAY *rays, int64_t count,
                        const int32_t *candidates, HIT *rows, int64_t capacity);
        ```

        Each does what the hook of its name does, to the bit, and is called without the GIL. The records have
        the layout of a C struct with the same fields. A result below zero is an error.

        A query writes at most `capacity` rows, and returns how many it found. If that is `capacity` or more,
        it is called again with more room. `set_boxes` and `set_bodies` are given only bodies that are
        present, and return how many they took, from the first on. The rest are sent to the Python hook, so
        the C function need never allocate.
        """
        raise NotImplementedError
