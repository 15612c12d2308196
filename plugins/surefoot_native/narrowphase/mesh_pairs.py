"""The `intersect_meshes` hook's kernel, which descends two trees at once."""

import numpy as np

from surefoot._kernels import (
    ZERO,
    Axes,
    Record,
    Table,
    Vector,
    absolute,
    add,
    axes_of,
    inline,
    kernel,
    multiply,
    on_stack,
    scale,
    sub,
    to_local,
    to_world,
    turned_extent,
    vec,
)
from surefoot_native.geometry.triangles import triangles_touch
from surefoot_native.narrowphase.meshes import MeshView, corners_of, run_of, view_from, view_of
from surefoot_native.tree.nodes import EMPTY, LANES, area, lane_box
from surefoot_native.tree.search import STACK

_PLACES = np.dtype([("mine", "i8"), ("theirs", "i8")], align=True)
"""A lane of each tree, as `node * LANES + lane`."""

_BOTH_STACKS = 2 * STACK


@kernel
def find_triangle_pairs(shapes: Table, bodies: Table, queries: Table, candidates: Table, found: Table) -> int:
    count = 0
    for index in range(len(queries)):
        query = queries[index]
        turn = axes_of(query.rotation)
        for k in range(query.first, query.first + query.count):
            body = bodies[candidates[k]]
            theirs = view_of(shapes[body.shape], body, vec(query.position))
            axes = (
                to_local(theirs.axes, turn[0]),
                to_local(theirs.axes, turn[1]),
                to_local(theirs.axes, turn[2]),
            )
            first, count = (
                count,
                _descend(view_from(shapes[query.shape], axes, ZERO), theirs, query.every, found, count),
            )
            for row in range(first, min(count, len(found))):
                found[row, 0], found[row, 1] = index, candidates[k]
    return count


@inline
def _descend(mine: MeshView, theirs: MeshView, every: bool, found: Table, count: int) -> int:
    """`mine.axes` turn the query's mesh into the frame of the other."""
    stack, height = on_stack(_BOTH_STACKS, _PLACES), LANES * LANES
    for k in range(height):
        stack[k].mine, stack[k].theirs = k // LANES, k % LANES
    while height > 0:
        height -= 1
        a, b = stack[height].mine, stack[height].theirs
        node_a, node_b = mine.nodes[a // LANES], theirs.nodes[b // LANES]
        child_a, child_b = node_a.child[a % LANES], node_b.child[b % LANES]
        box_a, box_b = _scaled_box(mine, node_a, a % LANES), _scaled_box(theirs, node_b, b % LANES)
        if child_a == EMPTY or child_b == EMPTY:
            continue
        centre_a = to_world(mine.axes, sub(scale(add(box_a[0], box_a[1]), 0.5), mine.origin_from_centre))
        centre_b = sub(scale(add(box_b[0], box_b[1]), 0.5), theirs.origin_from_centre)
        sizes = add(turned_extent(mine.axes, sub(box_a[1], box_a[0])), sub(box_b[1], box_b[0]))
        if max(sub(absolute(sub(centre_a, centre_b)), scale(sizes, 0.5))) > 1e-9:
            continue
        if child_a >= 0 or child_b >= 0:
            open_mine = child_b < 0 or (child_a >= 0 and area(box_a) > area(box_b))
            for lane in range(LANES):
                stack[height].mine = child_a * LANES + lane if open_mine else a
                stack[height].theirs = b if open_mine else child_b * LANES + lane
                height += 1
            continue
        run_a, run_b = run_of(~child_a), run_of(~child_b)
        for i in range(run_a[0], run_a[1]):
            corners = _turned(mine.axes, corners_of(mine, mine.triangles[i]))
            for j in range(run_b[0], run_b[1]):
                if triangles_touch(corners, corners_of(theirs, theirs.triangles[j])):
                    if count < len(found):
                        found[count, 2], found[count, 3] = mine.triangles[i].id, theirs.triangles[j].id
                    count += 1
                    if not every:
                        return count
    return count


@inline
def _scaled_box(mesh: MeshView, node: Record, lane: int) -> tuple[Vector, Vector]:
    lower, upper = lane_box(node, lane)
    return multiply(lower, mesh.scale), multiply(upper, mesh.scale)


@inline
def _turned(axes: Axes, corners: Axes) -> Axes:
    return to_world(axes, corners[0]), to_world(axes, corners[1]), to_world(axes, corners[2])
