"""Swapped queries. A backend takes only convex queries, so for a mesh the two sides change places."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._queries.inner_edges import deepest_contacts, mend_starts
from surefoot._world.bodies import ROW
from surefoot._world.world import World
from surefoot.backend import BODY, HIT, QUERY


def queries_of(rows: NDArray[Any], slots: NDArray[Any]) -> NDArray[Any]:
    """Each of these bodies as a query against one candidate."""
    queries, bodies = np.zeros(len(slots), QUERY), rows.take(slots)
    queries["count"] = 1
    for name in ("shape", "position", "rotation"):
        queries[name] = bodies[name]
    return queries


@contextlib.contextmanager
def as_body(world: World, query: Any) -> Iterator[int]:
    """Put a query's shape into the narrowphase for a moment."""
    slots = world.insert(np.zeros(1, ROW))
    try:
        world.host.call(
            "set_bodies",
            bodies=np.array([(slots[0], query["shape"], query["position"], query["rotation"])], BODY),
        )
        world.bodies.rows["in_narrowphase"][slots] = True
        yield int(slots[0])
    finally:
        world.delete(slots)


def refuse_meshes(world: World, slots: NDArray[Any], wanted: str) -> None:
    if len(meshes := slots[world.bodies.rows["mesh"][slots]]):
        raise InputError(
            f"two meshes or heightfields have no {wanted}, and the one with id "
            f"{world.bodies.rows['id'][meshes[0]]} is in the way of another; use a ConvexHull for the other"
        )


def ask(world: World, hook: str, queries: NDArray[Any], candidates: NDArray[np.int32]) -> NDArray[Any]:
    """A copy of the answer of `"contacts"` or `"sweep"`, in which the inner edges of meshes are no way out."""
    if hook == "contacts":
        return deepest_contacts(world, queries, candidates)
    return mend_starts(world, queries, world.checked_hits(hook, queries, candidates)).copy()


def swapped_query(world: World, hook: str, query: Any, mesh: int, others: NDArray[Any]) -> NDArray[Any]:
    """The answer to `query`, whose shape is the body in slot `mesh`, from asking each of `others` about it."""
    if len(others) == 0:
        return np.zeros(0, HIT)
    refuse_meshes(world, others, "sweep" if hook == "sweep" else "depth")
    queries = queries_of(world.bodies.rows, others)
    for name in ("escape", "margin", "length"):
        queries[name] = query[name]
    queries["direction"] = -query["direction"]
    hits = ask(world, hook, queries, np.array([mesh], np.int32))
    away = query["direction"] if hook == "sweep" else hits["normal"]
    hits["point"] += away * hits["distance"][:, None]
    hits["normal"] *= -1
    hits["body"], hits["query"] = others[hits["query"]], 0
    if hook == "sweep":
        hits["triangle"] = -1
    return hits
