"""The authoritative server. It prints its port, plays the game, and prints a report as JSON."""

import argparse
import contextlib
import io
import json
import math
import sys
from typing import Any, NamedTuple

from game import BALL, DT, JOIN_TICKS, LAG, MAX_SPEED, TICKS, build_level, coins_in, is_coin, new_ball
from messages import SHOOT, THROW, Chunk, Frame, Hello, Input, Welcome
from network import Endpoint, Peer

import surefoot as sf

BALL_SPEED, BALL_TICKS, KNOCK_SPEED, CHUNK_BYTES = 16.0, 30, 3.0, 1000


class Flight(NamedTuple):
    thrower: sf.CharacterController
    velocity: sf.Vec3
    last_tick: int


class Server:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.manager = endpoint, build_level()
        self.clients: list[tuple[Peer, sf.CharacterController]] = []
        self.balls: dict[sf.CollisionComponent, Flight] = {}
        self.history: dict[int, sf.Snapshot] = {}
        self.report: dict[str, Any] = {"pickups": [], "shots": [], "balls": []}

    def run(self) -> dict[str, Any]:
        for tick in range(TICKS):
            if tick in JOIN_TICKS:
                self.admit(JOIN_TICKS.index(tick), tick)
            self.tick(tick)
        with contextlib.suppress(TimeoutError):  # the game is over, whether or not the clients say so
            self.endpoint.wait(lambda: not any(peer.unacknowledged for peer, _ in self.clients))
        return self.report | {"positions": {player.id: player.position for _, player in self.clients}}

    def admit(self, seat: int, tick: int) -> None:
        def callers() -> list[Peer]:
            return [p for p in self.endpoint.peers.values() if p.inbox and p.inbox[0] == Hello(seat)]

        self.endpoint.wait(callers)
        peer = callers()[0]
        # --8<-- [start:join]
        player = self.manager.add(sf.CharacterController(position=(0, 1, 8 * seat), name=f"player {seat}"))
        player.on_begin_overlap.add(self.collect)
        file = io.BytesIO()
        self.manager.save(file)
        saved = file.getvalue()
        for start in range(0, len(saved), CHUNK_BYTES):
            self.endpoint.send(peer, Chunk(saved[start : start + CHUNK_BYTES]))
        self.endpoint.send(peer, Welcome(tick, player.id))
        # --8<-- [end:join]
        self.clients.append((peer, player))

    def tick(self, tick: int) -> None:
        # --8<-- [start:history]
        self.history[tick] = self.manager.snapshot()
        self.history.pop(tick - 2 * LAG, None)
        # --8<-- [end:history]
        for peer, player in self.clients:
            command = self.endpoint.receive(peer, Input)
            if (length := math.hypot(*command.aim)) > 1e-6:
                if command.action == SHOOT:
                    self.shoot(player, command.aim, command.seen)
                elif command.action == THROW:
                    self.throw(player, command.aim * (BALL_SPEED / length), tick)
            # A client may ask for anything, so the server keeps it on the ground and within the speed limit.
            x, _, z = command.velocity
            scale = MAX_SPEED / max(MAX_SPEED, math.hypot(x, z))
            player.move((x * scale, 0, z * scale), DT)
        self.fly_balls(tick)
        self.manager.update(DT)
        frame = Frame(
            {player.id: player.snapshot() for _, player in self.clients},
            {ball.id: ball.position for ball in self.balls},
            [coin.id for coin in coins_in(self.manager)],
        )
        for peer, _ in self.clients:
            self.endpoint.send(peer, frame)

    def collect(self, event: sf.Event) -> None:
        if is_coin(event.other):
            self.report["pickups"].append((event.component.id, event.other.id))
            self.manager.remove(event.other)

    def shoot(self, player: sf.CharacterController, aim: sf.Vec3, seen: int) -> None:
        # --8<-- [start:shot]
        seen = min(max(seen, min(self.history)), max(self.history))  # a client may name any tick
        hit = self.manager.at(self.history[seen]).raycast(player.position, aim, 100, ignore=player)
        # --8<-- [end:shot]
        plain = self.manager.raycast(player.position, aim, 100, ignore=player)
        self.report["shots"].append({"hit": hit and hit.component.id, "plain": plain and plain.component.id})

    def throw(self, player: sf.CharacterController, velocity: sf.Vec3, tick: int) -> None:
        if all(flight.thrower is not player for flight in self.balls.values()):
            ball = self.manager.add(new_ball(player.position))
            self.balls[ball] = Flight(player, velocity, tick + BALL_TICKS)
            self.report["balls"].append(ball.id)

    def fly_balls(self, tick: int) -> None:
        for ball, flight in list(self.balls.items()):
            end = ball.position + flight.velocity * DT
            hit = self.manager.sweep(BALL, ball.position, end, ignore=flight.thrower)
            ball.position = end
            if hit and isinstance(hit.component, sf.CharacterController):
                hit.component.jump(KNOCK_SPEED)  # which its client could not predict
            if hit or tick >= flight.last_tick:
                self.manager.remove(ball)
                del self.balls[ball]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patience", type=float, default=60, help="seconds to wait for a client")
    with contextlib.closing(Endpoint(seed=100, patience=parser.parse_args().patience)) as endpoint:
        print(endpoint.port, flush=True)
        try:
            report = Server(endpoint).run()
        except TimeoutError as error:
            sys.exit(f"The server stops: {error}.")
    print(json.dumps(report | {"lost": endpoint.lost, "malformed": endpoint.malformed}))
