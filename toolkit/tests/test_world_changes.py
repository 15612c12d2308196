"""Any sequence of changes, from handlers too, against brute force."""

import gc
import itertools
import math
import tracemalloc

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from scipy.spatial import cKDTree

import surefoot as sf

PLACES = st.tuples(st.integers(0, 5), st.integers(0, 2), st.just(0)).map(
    lambda p: (p[0] * 0.7, p[1] * 0.65, 0)
)
PICKS = st.integers(0, 99)


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.manager, self.present, self.gone = sf.CollisionManager(), [], []
        self.group = self.manager.add_many(sf.Sphere(0.5), [], trigger=True)
        self.listen(self.group)
        self.open, self.heard, self.deeds, self.saved = set(), set(), [], None

    def listen(self, collider):
        collider.on_begin_overlap.add(lambda event: self.handle(event, True))
        collider.on_end_overlap.add(lambda event: self.handle(event, False))

    def handle(self, event, begins):
        pair = (event.component, event.other)
        assert (pair not in self.heard) == begins
        self.heard ^= {pair}
        if self.deeds:
            self.deeds.pop()()

    def pick(self, number):
        return self.present[number % len(self.present)]

    def do(self, deed, in_handler):
        self.deeds.append(deed) if in_handler else deed()

    @rule(place=PLACES, trigger=st.booleans(), layer=st.integers(1, 3), in_handler=st.booleans())
    def add(self, place, trigger, layer, in_handler):
        component = sf.SphereCollisionComponent(0.5, position=place, trigger=trigger, layer=layer, mask=layer)
        self.listen(component)
        self.do(lambda: self.present.append(self.manager.add(component)), in_handler)

    @rule(number=PICKS, in_handler=st.booleans())
    def remove(self, number, in_handler):
        def deed():
            if self.present:
                self.gone.append(self.present.pop(number % len(self.present)))
                self.manager.remove(self.gone[-1])

        self.do(deed, in_handler)

    @precondition(lambda self: self.gone)
    @rule()
    def add_again(self):
        self.present.append(self.manager.add(self.gone.pop()))

    @rule(number=PICKS, place=PLACES, swept=st.booleans(), in_handler=st.booleans())
    def move(self, number, place, swept, in_handler):
        self.do(lambda: self.present and self.pick(number).move_to(place, sweep=swept), in_handler)

    @rule(number=PICKS, enabled=st.booleans(), in_handler=st.booleans())
    def enable(self, number, enabled, in_handler):
        self.do(lambda: self.present and setattr(self.pick(number), "enabled", enabled), in_handler)

    @rule(place=PLACES, number=PICKS, joins=st.booleans())
    def change_the_group(self, place, number, joins):
        self.group.join([place]) if joins or not len(self.group) else self.group.leave(
            number % len(self.group)
        )

    @precondition(lambda self: not self.deeds)
    @rule(rewind=st.booleans())
    def save_or_rewind(self, rewind):
        if rewind and self.saved:
            self.manager.restore(self.saved[0])
            self.present, self.gone, self.open, self.heard = (part.copy() for part in self.saved[1:])
        else:
            self.saved = (
                self.manager.snapshot(),
                *(part.copy() for part in (self.present, self.gone, self.open, self.heard)),
            )

    @rule()
    def update(self):
        bodies = [(c.id, c.position, c.trigger, c.layer, c.mask) for c in self.present if c.enabled]
        bodies += [
            (k, at, True, 1, 3) for k, at in zip(self.group.ids.tolist(), self.group.positions, strict=True)
        ]
        expected = {
            (a[0], b[0])
            for a, b in itertools.combinations(sorted(bodies, key=lambda body: body[0]), 2)
            if (a[2] or b[2]) and a[3] & b[4] and b[3] & a[4] and math.dist(a[1], b[1]) < 1 - 1e-10
        }
        undisturbed, frame = not self.deeds, self.manager.update(0)
        began, ended = ({tuple(pair) for pair in array.tolist()} for array in (frame.began, frame.ended))
        assert (len(began), len(ended)) == (len(frame.began), len(frame.ended))
        assert not began & self.open
        assert ended <= self.open | began
        self.open = (self.open | began) - ended
        assert self.open == expected
        if undisturbed:
            assert {tuple(sorted((a.id, b.id))) for a, b in self.heard} == expected
            assert all(set(c.overlapping) == {b for a, b in self.heard if a is c} for c in self.present)


TestChanges = Changes.TestCase
TestChanges.settings = settings(
    max_examples=120, stateful_step_count=50, deadline=None, derandomize=True, database=None
)


def test_memory_stays_flat_over_many_adds_and_removes():
    manager = sf.CollisionManager()
    manager.add(sf.SphereCollisionComponent(9, trigger=True))

    def churn(rounds):
        for k in range(rounds):
            many = manager.add_many(sf.Sphere(1 + k * 1e-6), [(x * 0.01, 0, 0) for x in range(97)])
            singles = [manager.add(sf.SphereCollisionComponent(2 + k * 1e-6)) for _ in range(3)]
            manager.update(0)
            for each in (many, *singles):
                manager.remove(each)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    churn(2)
    tracemalloc.start()
    try:
        before = churn(20)
        assert churn(1000) - before < 100_000
    finally:
        tracemalloc.stop()


def test_a_mesh_is_stored_once_and_freed_with_its_last_user():
    profiler = sf.Profiler()
    manager, mesh = sf.CollisionManager(plugins=[profiler]), sf.Heightfield([[0, 0], [0, 0]], 1)
    users = [manager.add(sf.CollisionComponent(mesh, position=(0, y, 0))) for y in range(5)]
    assert len(manager.raycast_all((0.3, 9, 0.6), (0, -1, 0))) == 5
    for user in users:
        assert (profiler.items["add_shapes"], profiler.items["remove_shapes"]) == (1, 0)
        manager.remove(user)
    assert profiler.items["remove_shapes"] == 1


def test_ids_are_never_used_again_and_members_are_found_by_theirs():
    manager = sf.CollisionManager()
    first = manager.add(sf.SphereCollisionComponent(1))
    manager.remove(first)
    group = manager.add_many(sf.Sphere(1), [(0, 0, 0), (5, 0, 0)], user_data="rocks")
    assert first.id not in group.ids
    assert manager.get(first.id) is None
    member = manager.raycast((5, 5, 0), (0, -1, 0)).component
    assert (member.group, member.index, member.user_data, member) == (
        group,
        1,
        "rocks",
        manager.get(group.ids[1]),
    )
    assert group.index_of([[member.id, first.id, 999]]).tolist() == [[1, -1, -1]]
    manager.remove(member)
    assert (len(group), member.index) == (1, -1)


def test_two_thousand_drifting_triggers_begin_and_end_as_a_kd_tree_implies():
    rng, manager = np.random.default_rng(0), sf.CollisionManager()
    positions, drift, before = rng.uniform(0, 18, (2000, 3)), rng.normal(0, 0.08, (2000, 3)), set()
    group = manager.add_many(sf.Sphere(0.5), positions, trigger=True)
    for _ in range(20):
        group.positions = positions = positions + drift
        frame, now = manager.update(1 / 60), cKDTree(positions).query_pairs(1.0)
        assert list(map(tuple, group.index_of(frame.began).tolist())) == sorted(now - before)
        assert list(map(tuple, group.index_of(frame.ended).tolist())) == sorted(before - now)
        assert len(now - before) > 50
        before = now
