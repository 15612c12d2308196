"""Several rays through their meshes at once, to their first hits.

In a large mesh a ray spends much of its time waiting for memory: for a leaf's triangles, and then for their
vertices. The rays of a flight take each of those steps together, and so wait together.
"""

import numpy as np

from surefoot._kernels import Record, Table, inline, on_stack, prefetch, put, subkernel, to_local, vec
from surefoot_native.geometry.rays import ray_to_triangle
from surefoot_native.narrowphase.meshes import MeshView, corners_of, run_of, view_from, view_of
from surefoot_native.narrowphase.store import MESH, TIE
from surefoot_native.tree.search import STACK, WAITING, Path, next_on_path, path_of, start

FLIGHT = 8

FLYING = np.dtype(
    [
        ("candidate", "i8"),  # the place of its mesh among the candidates, or -1
        ("shape", "u8"),
        ("origin", "f8", 3),
        ("direction", "f8", 3),
        ("front", "f4", 3),
        ("back", "f4", 3),
        ("pace", "f4", 3),
        ("height", "i8"),
        ("leaf", "i8"),
        ("distance", "f8"),
        ("row", "i8"),  # of the nearest triangle so far, or -1
    ],
    align=True,
)
"""One ray on its way through one mesh, in the mesh's frame."""

_STACKS = FLIGHT * STACK
_UNTURNED = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@inline
def board(flying: Record, shapes: Table, bodies: Table, ray: Record, candidates: Table) -> None:
    """A ray that wants only its first hit flies through the first mesh among its candidates."""
    flying.candidate = flying.leaf = flying.row = -1
    for k in range(ray.first, ray.first + (0 if ray.every else ray.count)):
        body = bodies[candidates[k]]
        if shapes[body.shape].kind == MESH:
            mesh = view_of(shapes[body.shape], body, vec(ray.origin))
            direction = to_local(mesh.axes, vec(ray.direction))
            path = path_of(mesh.origin_in_tree, mesh.origin_in_tree, direction)
            flying.candidate, flying.shape, flying.distance, flying.leaf = k, body.shape, ray.length, 0
            put(flying.origin, mesh.origin)
            put(flying.direction, direction)
            put(flying.front, path.front)
            put(flying.back, path.back)
            put(flying.pace, path.pace)
            return


@subkernel
def fly(shapes: Table, flight: Table, size: int) -> None:
    stacks, airborne, count = on_stack(_STACKS, WAITING), on_stack(FLIGHT, np.uint64), 0
    for k in range(size):
        flight[k].height, airborne[count] = start(stacks[k * STACK :]), k
        count += flight[k].leaf >= 0
    while count > 0:
        turns, count = count, 0
        for turn in range(turns):
            k = airborne[count] = airborne[turn]
            count += _to_next_leaf(_mesh_of(shapes, flight[k]), flight[k], stacks[np.int64(k) * STACK :])
        for turn in range(count):
            _fetch_vertices(_mesh_of(shapes, flight[airborne[turn]]), flight[airborne[turn]].leaf)
        for turn in range(count):
            _test_leaf(_mesh_of(shapes, flight[airborne[turn]]), flight[airborne[turn]])


@inline
def _mesh_of(shapes: Table, flying: Record) -> MeshView:
    return view_from(shapes[flying.shape], _UNTURNED, vec(flying.origin))


@inline
def _to_next_leaf(mesh: MeshView, flying: Record, stack: Table) -> bool:
    path = Path(vec(flying.front), vec(flying.back), vec(flying.pace))
    flying.leaf, flying.height = next_on_path(mesh.nodes, stack, flying.height, path, flying.distance + TIE)
    first = mesh.triangles[np.uint64(run_of(max(flying.leaf, 0))[0])]
    prefetch(first, 0)
    prefetch(first, 56)
    return flying.leaf >= 0


@inline
def _fetch_vertices(mesh: MeshView, leaf: int) -> None:
    first, end = run_of(leaf)
    for k in (first, end - 1):  # neighbouring triangles share most of their vertices
        row = mesh.triangles[np.uint64(k)]
        prefetch(mesh.vertices[row.a], 0)
        prefetch(mesh.vertices[row.b], 8)
        prefetch(mesh.vertices[row.c], 16)


@inline
def _test_leaf(mesh: MeshView, flying: Record) -> None:
    first, end = run_of(flying.leaf)
    for k in range(first, end):
        row = mesh.triangles[np.uint64(k)]
        a, b, c = corners_of(mesh, row)
        distance = ray_to_triangle(vec(flying.direction), a, b, c)
        if distance <= flying.distance + TIE:
            is_tie = flying.row >= 0 and distance >= flying.distance - TIE
            if row.id < mesh.triangles[flying.row].id if is_tie else distance <= flying.distance:
                flying.distance, flying.row = distance, k
