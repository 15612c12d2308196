"""A headless server: 1,000 bots and a player, whose late input is put right by rolling back."""

from collections import deque

import numpy as np

import surefoot as sf

DT, TICKS, BOTS = 1 / 30, 90, 1000
JUMP_TICK, DELAY = 80, 6


class Server:
    def __init__(self) -> None:
        random = np.random.default_rng(0)
        self.manager = manager = sf.CollisionManager()
        hills = sf.Heightfield(random.uniform(0, 1, (51, 51)), cell_size=4)
        manager.add(sf.CollisionComponent(hills, position=(-100, 0, -100)))
        self.bots = manager.add(sf.Crowd(random.uniform((-80, 2, -80), (80, 2, 80), (BOTS, 3))))
        self.player = manager.add(sf.CharacterController(position=(0, 2, 0)))
        self.jumps: set[int] = set()
        self.now = 0
        self.history: deque[sf.Snapshot] = deque(maxlen=30)

    def tick(self) -> None:
        self.history.append(self.manager.snapshot())
        # The bots' choices depend on the tick alone, so a replay makes the same ones.
        headings = np.random.default_rng(self.now // 15).uniform(0, 2 * np.pi, BOTS)
        self.bots.move(4 * np.column_stack([np.cos(headings), np.zeros(BOTS), np.sin(headings)]), DT)
        if self.now in self.jumps and self.player.grounded:
            self.player.jump(5)
        self.player.move((3, 0, 0), DT)
        self.manager.update(DT)
        self.now += 1

    def run_to(self, tick: int) -> None:
        while self.now < tick:
            self.tick()

    def receive_jump(self, tick: int) -> None:
        """Apply a jump at the tick when it was pressed, and catch up again."""
        self.jumps.add(tick)
        present = self.now
        if tick < present:
            self.manager.restore([self.history.pop() for _ in range(present - tick)][-1])
            self.now = tick
            self.run_to(present)


prompt, late = Server(), Server()
for server, delay in ((prompt, 0), (late, DELAY)):
    server.run_to(JUMP_TICK + delay)
    server.receive_jump(JUMP_TICK)
    server.run_to(TICKS)

same = late.player.position == prompt.player.position and (late.bots.positions == prompt.bots.positions).all()
print(f"After {TICKS} ticks, {late.bots.grounded.sum()} of {BOTS} bots are on the ground.")
print(f"The jump came {DELAY} ticks late, and the player is rising at {late.player.vertical_speed:.2f} m/s.")
print(f"Bit for bit the same as with no delay: {same}")
