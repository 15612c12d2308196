"""The narrowphase's C functions. The Python hooks call them too, so that each is compiled once."""

import numpy as np

from surefoot._kernels import Callback, Table, array_at, call_pointer, inline, kernel, pointer_to, record_at
from surefoot.backend import BODY, HIT, QUERY, RAY
from surefoot_native.narrowphase.contacts import find_contacts
from surefoot_native.narrowphase.rays import find_ray_hits
from surefoot_native.narrowphase.store import POSED_BODY, SHAPE, place_bodies
from surefoot_native.narrowphase.sweeps import find_impacts

TABLES = np.dtype(
    [("shapes", "i8"), ("shape_capacity", "i8"), ("bodies", "i8"), ("body_capacity", "i8")], align=True
)
"""Where the shapes and the bodies are. The function pointers get it as their `user_data`."""


@inline
def _tables(user_data: int) -> tuple[Table, Table]:
    tables = record_at(user_data, TABLES)
    return array_at(tables.shapes, tables.shape_capacity, SHAPE), array_at(
        tables.bodies, tables.body_capacity, POSED_BODY
    )


@inline
def _candidates(address: int, queries: Table) -> tuple[Table, Table]:
    """The queries, and the candidates up to the last that any of them names."""
    end = 0
    for k in range(len(queries)):
        end = max(end, queries[k].first + queries[k].count)
    return queries, array_at(address, end, np.int32)


@Callback
def set_bodies(user_data: int, bodies: int, count: int) -> int:
    shapes, posed = _tables(user_data)
    return place_bodies(shapes, posed, array_at(bodies, count, BODY))


@Callback
def contacts(user_data: int, queries: int, count: int, candidates: int, rows: int, capacity: int) -> int:
    shapes, posed = _tables(user_data)
    asked, among = _candidates(candidates, array_at(queries, count, QUERY))
    return find_contacts(shapes, posed, asked, among, array_at(rows, capacity, HIT))


@Callback
def sweep(user_data: int, queries: int, count: int, candidates: int, rows: int, capacity: int) -> int:
    shapes, posed = _tables(user_data)
    asked, among = _candidates(candidates, array_at(queries, count, QUERY))
    return find_impacts(shapes, posed, asked, among, array_at(rows, capacity, HIT))


@Callback
def raycast(user_data: int, rays: int, count: int, candidates: int, rows: int, capacity: int) -> int:
    shapes, posed = _tables(user_data)
    asked, among = _candidates(candidates, array_at(rays, count, RAY))
    return find_ray_hits(shapes, posed, asked, among, array_at(rows, capacity, HIT))


@kernel
def call_set_bodies(function: int, tables: int, bodies: Table) -> int:
    return call_pointer(function, (tables, pointer_to(bodies), len(bodies)))


@kernel
def call_query(function: int, tables: int, queries: Table, candidates: Table, rows: Table) -> int:
    return call_pointer(
        function,
        (tables, pointer_to(queries), len(queries), pointer_to(candidates), pointer_to(rows), len(rows)),
    )
