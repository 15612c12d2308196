"""A backend as it was written for API version 1. It must work with every later release, so never edit it.

The broadphase is brute force. The narrowphase knows spheres alone, reads its queries by position, and builds its rows
as tuples.
"""

import math

import numpy as np

from surefoot.backend import HIT, Backend, BackendError, Kind, hookimpl


def rows(pairs):
    return np.array(pairs, np.int32).reshape(-1, 2)


class Broadphase:
    def __init__(self):
        self.boxes = {}

    @hookimpl
    def set_boxes(self, ids, boxes):
        self.boxes.update(zip(ids.tolist(), boxes.copy(), strict=True))

    @hookimpl
    def remove_boxes(self, ids):
        for number in ids.tolist():
            del self.boxes[number]

    def meeting(self, lower, upper):
        return [k for k, box in self.boxes.items() if (box[0] <= upper).all() and (lower <= box[1]).all()]

    @hookimpl
    def find_in_boxes(self, boxes):
        return rows([(query, k) for query, box in enumerate(boxes) for k in self.meeting(*box)])

    @hookimpl
    def find_along(self, boxes, motions):
        return self.find_in_boxes(boxes + np.stack([np.minimum(motions, 0), np.maximum(motions, 0)], axis=1))

    @hookimpl
    def find_pairs(self, ids):
        return rows([(a, b) for a in ids.tolist() for b in self.meeting(*self.boxes[a]) if a != b])


def entry(offset, direction, reach):
    """How far a point at `offset` from a centre goes before it is within `reach` of it."""
    along = -offset @ direction
    square = reach**2 - (offset @ offset - along**2)
    return along - math.sqrt(square) if along > 0 and square > 1e-12 else math.inf


class Narrowphase:
    def __init__(self):
        self.radii, self.bodies = {}, {}

    @hookimpl
    def add_shapes(self, ids, shapes):
        for number, shape in zip(ids.tolist(), shapes, strict=True):
            if shape.kind not in (Kind.SPHERE, Kind.CAPSULE):  # the controller's own probe is a thin capsule
                raise BackendError(f"the shape kind {shape.kind!r} is unknown")
            self.radii[number] = shape.radius

    @hookimpl
    def remove_shapes(self, ids):
        for number in ids.tolist():
            del self.radii[number]

    @hookimpl
    def set_bodies(self, bodies):
        for number, shape, position, _ in bodies.tolist():
            self.bodies[number] = np.array(position), self.radii[shape]

    @hookimpl
    def remove_bodies(self, ids):
        for number in ids.tolist():
            del self.bodies[number]

    def row(self, query, body, inside, distance, seen_from):
        centre, radius = self.bodies[body]
        normal = (seen_from - centre) / np.linalg.norm(seen_from - centre)
        return query, body, -1, inside, distance, centre + normal * radius, normal, (0, 0, 0)

    @hookimpl
    def contacts(self, queries, candidates):
        found = []
        for query, (first, count, shape, _, _, position, _, margin, _, _) in enumerate(queries.tolist()):
            for body in candidates[first : first + count].tolist():
                centre, radius = self.bodies[body]
                if (distance := math.dist(position, centre) - radius - self.radii[shape]) <= margin:
                    found.append(self.row(query, body, False, distance, position))
        return np.array(found, HIT)

    @hookimpl
    def sweep(self, queries, candidates):
        found = []
        for query, asked in enumerate(queries.tolist()):
            first, count, shape, every, escape, position, _, margin, direction, length = asked
            own = []
            for body in candidates[first : first + count].tolist():
                centre, radius = self.bodies[body]
                offset, reach = position - centre, radius + self.radii[shape] + margin
                if np.linalg.norm(offset) < reach - 1e-9:
                    if not escape or offset @ direction < -1e-9:
                        own.append(self.row(query, body, True, 0.0, position))
                elif (travel := max(entry(offset, direction, reach), 0.0)) <= length:
                    own.append(self.row(query, body, False, travel, position + direction * travel))
            found += own if every else sorted(own, key=lambda row: row[4])[:1]
        return np.array(found, HIT)

    @hookimpl
    def raycast(self, rays, candidates):
        found = []
        for query, (first, count, every, origin, direction, length) in enumerate(rays.tolist()):
            own = []
            for body in candidates[first : first + count].tolist():
                centre, radius = self.bodies[body]
                if 0 <= (travel := entry(origin - centre, direction, radius)) <= length:
                    own.append(self.row(query, body, False, travel, origin + direction * travel))
            found += own if every else sorted(own, key=lambda row: row[4])[:1]
        return np.array(found, HIT)


backend = Backend(name="frozen", api_version=1, broadphase=Broadphase, narrowphase=Narrowphase)
