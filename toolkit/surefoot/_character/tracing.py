"""`Trace`: the inside of one move, as the replay driver sees it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.replay import Batch
from surefoot._character.drivers.state import Order
from surefoot._character.drivers.workspace import Workspace
from surefoot._character.riding import Rider, drivers_of, riders_carried
from surefoot._character.rules.records import OWN
from surefoot._character.rules.stages import Limit, Stage, Verdict
from surefoot._geometry.checks import Floats
from surefoot._geometry.vectors import Vec3
from surefoot._kernels import address_of
from surefoot._scene.results import Hit, hit_from
from surefoot._scene.scene import Scene

_NO_MOTION = Vec3(0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class TraceRow:
    """One query of a move and its answer; or one thing that the move concluded.

    Attributes:
        stage: The part of the move, such as `"substep"`, `"step probe"` or `"snap to ground"`.
        kind: `"contacts"`, `"sweep"` or `"ray"` for a query, and otherwise `"verdict"` or `"limit"`.
        start: The centre of the query's shape, the ray's origin, or else where the character is.
        motion: How far a sweep or a ray was to go.
        hits: What the query found. For contacts, `distance` is that to the surface, below zero for a depth.
        note: The verdict or the limit, in words.
    """

    stage: str
    kind: str
    start: Vec3
    motion: Vec3
    hits: tuple[Hit, ...]
    note: str


@dataclass(frozen=True, slots=True)
class Trace:
    """What a move would do, from `CharacterController.trace`. It prints as a table.

    Attributes:
        start: Where the character is.
        position: Where it would end.
        grounded: Whether it would end on the ground.
        rows: Each query and conclusion, in order.
    """

    start: Vec3
    position: Vec3
    grounded: bool
    rows: tuple[TraceRow, ...]

    @property
    def limits(self) -> list[str]:
        """The limits that the move reached, which is usually none."""
        return list(dict.fromkeys(row.note for row in self.rows if row.kind == "limit"))

    def __str__(self) -> str:
        table = [("stage", "query", "from", "by", "answer"), *map(_cells, self.rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
        state = "on the ground" if self.grounded else "in the air"
        return "\n".join([*lines, f"from {self.start:z.3f} to {self.position:z.3f}, {state}"])


def trace_move(scene: Scene, who: Rider, velocities: Floats, dt: float, ignored: NDArray[np.int64]) -> Trace:
    """Replay the move of a lone character without committing it."""
    world, rows = scene.world, []
    batch = Batch(world, drivers_of(scene).probe_shape)
    batch.work.record["queries"]["is_tracing"] = True
    start = _vector(world.bodies.position[who._slots[0]])
    with riders_carried(scene, who):
        world.flush()
        boxes = batch.begin(
            who,
            np.zeros(1, np.int64),
            velocities,
            Order(dt, OWN, world.epoch + 1, 0.0, address_of(ignored), len(ignored)),
        )
        batch.finish(
            world.host.find_in_boxes(boxes), lambda *round: rows.extend(_rows_of_round(scene, *round))
        )
    result = batch.work.record["character"][0]
    queries = batch.work.record["queries"][0]
    axes = queries["axes"] if queries["is_tilted"] else np.roll(np.eye(3), world.up - 1, axis=1)
    end = result["position"] @ axes
    return Trace(start, _vector(end), bool(result["grounded"] or result["wedged"]), tuple(rows))


def _rows_of_round(scene: Scene, work: Workspace, *answers: NDArray[Any]) -> list[TraceRow]:
    asked = work.record["last_asked"][0]
    stage, rows = _words(Stage(asked["stage"])), []
    for name, kind, hits in zip(
        ("contacts", "sweeps", "rays"), ("contacts", "sweep", "ray"), answers, strict=True
    ):
        for number, query in enumerate(work.arrays[name][: work.record[name]["count"].item()]):
            start = _vector(query["origin" if kind == "ray" else "position"])
            motion = _NO_MOTION if kind == "contacts" else _vector(query["direction"] * query["length"])
            found = tuple(hit_from(scene, hit) for hit in hits if hit["query"] == number)
            rows.append(TraceRow(stage, kind, start, motion, found, ""))
    if rows:
        return rows
    remark = Limit(asked["code"]) if asked["code"] >= min(Limit) else Verdict(asked["code"])
    return [
        TraceRow(
            stage, type(remark).__name__.lower(), _vector(asked["position"]), _NO_MOTION, (), _words(remark)
        )
    ]


def _vector(values: NDArray[Any]) -> Vec3:
    return Vec3(*values.tolist())


def _words(member: Stage | Verdict | Limit) -> str:
    return member.name.lower().replace("_", " ")


def _cells(row: TraceRow) -> tuple[str, ...]:
    by = f"{row.motion:z.3f}" if row.kind in ("sweep", "ray") else ""
    return row.stage, row.kind, f"{row.start:z.3f}", by, row.note or _answer(row.hits)


def _answer(hits: tuple[Hit, ...]) -> str:
    if not hits:
        return "nothing"
    hit = min(hits, key=lambda each: each.distance)
    where = "starts inside" if hit.started_inside else f"at {hit.distance:z.4f}"
    more = f", and {len(hits) - 1} more" if len(hits) > 1 else ""
    return f"id {hit.component.id} {where}, normal {hit.normal:z.2f}{more}"
