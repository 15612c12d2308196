"""Ray packets: several rays traced through their meshes together, each to its first hit.

In a large mesh a ray spends much of its time waiting for memory: for a leaf's triangles, and then for their
vertices. The rays of a packet take each of those steps together, so their waits overlap.
"""

import numpy as np

from surefoot._kernels import ZERO, Record, Table, inline, on_stack, prefetch, put, subkernel, to_local, vec
from surefoot_native.geometry.rays import ray_to_triangle
from surefoot_native.narrowphase.meshes import MeshView, corners_of, path_in_tree, run_of, view_from, view_of
from surefoot_native.narrowphase.store import MESH, TIE
from surefoot_native.tree.search import STACK, WAITING, Path, next_on_path, start

PACKET_SIZE = 8

PACKET_RAY = np.dtype(
    [
        ("candidate", "i8"),  # the place of its mesh among the candidates, or -1
        ("shape", "u8"),
        ("origin", "f8", 3),
        ("direction", "f8", 3),
        ("front", "f4", 3),
        ("back", "f4", 3),
        ("inverse_direction", "f4", 3),
        ("height", "i8"),
        ("leaf", "i8"),
        ("distance", "f8"),
        ("row", "i8"),  # of the nearest triangle so far, or -1
    ],
    align=True,
)
"""One ray on its way through one mesh, in the mesh's frame."""

_STACKS = PACKET_SIZE * STACK
_UNTURNED = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@inline
def start_packet_ray(traced: Record, shapes: Table, bodies: Table, ray: Record, candidates: Table) -> None:
    """Aim a ray at the first mesh among its candidates. One that wants every hit takes no part in the packet."""
    traced.candidate = traced.leaf = traced.row = -1
    for k in range(ray.first, ray.first + (0 if ray.every else ray.count)):
        body = bodies[candidates[k]]
        if shapes[body.shape].kind == MESH:
            mesh = view_of(shapes[body.shape], body, vec(ray.origin))
            direction = to_local(mesh.axes, vec(ray.direction))
            path = path_in_tree(mesh, ZERO, ZERO, direction)
            traced.candidate, traced.shape, traced.distance, traced.leaf = k, body.shape, ray.length, 0
            put(traced.origin, mesh.origin)
            put(traced.direction, direction)
            put(traced.front, path.front)
            put(traced.back, path.back)
            put(traced.inverse_direction, path.inverse_direction)
            return


@subkernel
def trace_packet(shapes: Table, packet: Table, size: int) -> None:
    stacks, active, count = on_stack(_STACKS, WAITING), on_stack(PACKET_SIZE, np.uint64), 0
    for k in range(size):
        packet[k].height, active[count] = start(stacks[k * STACK :]), k
        count += packet[k].leaf >= 0
    while count > 0:
        was_active, count = count, 0
        for place in range(was_active):
            k = active[count] = active[place]
            count += _to_next_leaf(_mesh_of(shapes, packet[k]), packet[k], stacks[np.int64(k) * STACK :])
        for place in range(count):
            _fetch_vertices(_mesh_of(shapes, packet[active[place]]), packet[active[place]].leaf)
        for place in range(count):
            _test_leaf(_mesh_of(shapes, packet[active[place]]), packet[active[place]])


@inline
def _mesh_of(shapes: Table, traced: Record) -> MeshView:
    return view_from(shapes[traced.shape], _UNTURNED, vec(traced.origin))


@inline
def _to_next_leaf(mesh: MeshView, traced: Record, stack: Table) -> bool:
    path = Path(vec(traced.front), vec(traced.back), vec(traced.inverse_direction))
    traced.leaf, traced.height = next_on_path(mesh.nodes, stack, traced.height, path, traced.distance + TIE)
    first = mesh.triangles[np.uint64(run_of(max(traced.leaf, 0))[0])]
    prefetch(first, 0)
    prefetch(first, 56)
    return traced.leaf >= 0


@inline
def _fetch_vertices(mesh: MeshView, leaf: int) -> None:
    first, end = run_of(leaf)
    for k in (first, end - 1):  # neighbouring triangles share most of their vertices
        row = mesh.triangles[np.uint64(k)]
        prefetch(mesh.vertices[row.a], 0)
        prefetch(mesh.vertices[row.b], 8)
        prefetch(mesh.vertices[row.c], 16)


@inline
def _test_leaf(mesh: MeshView, traced: Record) -> None:
    first, end = run_of(traced.leaf)
    for k in range(first, end):
        row = mesh.triangles[np.uint64(k)]
        a, b, c = corners_of(mesh, row)
        distance = ray_to_triangle(vec(traced.direction), a, b, c)
        if distance <= traced.distance + TIE:
            is_tie = traced.row >= 0 and distance >= traced.distance - TIE
            if row.id < mesh.triangles[traced.row].id if is_tie else distance <= traced.distance:
                traced.distance, traced.row = distance, k
