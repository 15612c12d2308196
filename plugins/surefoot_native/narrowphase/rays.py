"""The `raycast` hook's kernel."""

import numpy as np

from surefoot._kernels import (
    Record,
    Table,
    advance,
    dot,
    entry,
    inline,
    on_stack,
    scale,
    to_local,
    to_world,
    vec,
)
from surefoot_native.geometry.convex import triangle
from surefoot_native.geometry.rays import ray_to_convex, ray_to_triangle
from surefoot_native.geometry.rounded import face_normal
from surefoot_native.narrowphase.meshes import MeshView, corners_of, run_of, view_of
from surefoot_native.narrowphase.store import MESH, body_convex, comes_first, next_hit, write_hit
from surefoot_native.tree.search import STACK, WAITING, next_on_path, path_of, start


@entry
def find_ray_hits(shapes: Table, bodies: Table, rays: Table, candidates: Table, hits: Table) -> int:
    count = 0
    for index in range(len(rays)):
        ray = rays[index]
        origin, direction, best = vec(ray.origin), vec(ray.direction), np.inf
        for k in range(ray.first, ray.first + ray.count):
            number = candidates[k]
            body = bodies[number]
            shape = shapes[body.shape]
            if shape.kind == MESH:
                count, best = _through_mesh(
                    view_of(shape, body, origin), ray, index, number, hits, count, best
                )
                continue
            distance, normal = ray_to_convex(direction, body_convex(shape, body, origin))
            hit = next_hit(hits, count)
            if distance <= ray.length and comes_first(distance, number, -1, best, hit):
                write_hit(hit, index, number, -1, distance, advance(origin, direction, distance), normal)
                count, best = (count + 1, best) if ray.every else (count, distance)
        count += best < np.inf
    return count


@inline
def _through_mesh(
    mesh: MeshView, ray: Record, index: int, body: int, hits: Table, count: int, best: float
) -> tuple[int, float]:
    direction = to_local(mesh.axes, vec(ray.direction))
    path = path_of(mesh.origin_in_tree, mesh.origin_in_tree, direction)
    stack = on_stack(STACK, WAITING)
    height = start(stack)
    while True:
        leaf, height = next_on_path(mesh.nodes, stack, height, path, min(best, ray.length))
        if leaf < 0:
            return count, best
        first, end = run_of(leaf)
        for k in range(first, end):
            row = mesh.triangles[np.uint64(k)]
            a, b, c = corners_of(mesh, row)
            distance = ray_to_triangle(direction, a, b, c)
            if distance <= ray.length and comes_first(distance, body, row.id, best, next_hit(hits, count)):
                normal = face_normal(triangle(a, b, c))
                normal = to_world(mesh.axes, scale(normal, -1.0 if dot(normal, direction) > 0.0 else 1.0))
                point = advance(vec(ray.origin), vec(ray.direction), distance)
                write_hit(next_hit(hits, count), index, body, row.id, distance, point, normal)
                count, best = (count + 1, best) if ray.every else (count, distance)
