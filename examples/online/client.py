"""A client whose player is a script. It plays the game, and prints a report as JSON."""

import argparse
import contextlib
import io
import json
import sys
from collections import deque
from typing import Any

from game import DT, JOIN_TICKS, LAG, TICKS, coins_in, is_coin, new_ball
from messages import NOTHING, SHOOT, THROW, Chunk, Frame, Hello, Input, Welcome
from network import Endpoint

import surefoot as sf

SHOT_TICK, THROW_TICK = 60, 70


class Client:
    def __init__(self, endpoint: Endpoint, port: int, seat: int) -> None:
        self.endpoint, self.server, self.seat = endpoint, endpoint.connect(port), seat
        endpoint.send(self.server, Hello(seat))
        endpoint.wait(lambda: any(isinstance(message, Welcome) for message in self.server.inbox))
        saved = b"".join(message.data for message in self.server.inbox if isinstance(message, Chunk))
        self.seen, player_id = endpoint.receive(self.server, Welcome)
        # --8<-- [start:join]
        self.manager = sf.CollisionManager.load(io.BytesIO(saved), threads=1)
        player = self.manager.get(player_id)
        assert isinstance(player, sf.CharacterController)
        player.on_begin_overlap.add(self.chime)
        # --8<-- [end:join]
        self.player = player
        self.unconfirmed: deque[Input] = deque()
        self.report: dict[str, Any] = {"id": player_id, "pickups": [], "balls": [], "corrections": 0}
        self.report["coins_at_join"] = len(coins_in(self.manager))

    def run(self) -> dict[str, Any]:
        for tick in range(self.seen, TICKS):
            if len(self.unconfirmed) == LAG:
                self.apply(self.endpoint.receive(self.server, Frame))
            # --8<-- [start:predict]
            command = self.decide(tick)
            self.endpoint.send(self.server, command)
            self.unconfirmed.append(command)
            self.player.move(command.velocity, DT)
            self.manager.update(DT)
            # --8<-- [end:predict]
        self.report["predicted"] = self.player.position
        while self.unconfirmed:
            self.apply(self.endpoint.receive(self.server, Frame))
        return self.report | {
            "positions": {player.id: player.position for player in self.players()},
            "left": [thing.name for thing in self.manager.components if thing not in self.players()],
        }

    def decide(self, tick: int) -> Input:
        """Both players run east. The first shoots straight at the second, who throws a ball ahead of the first."""
        action, aim = NOTHING, sf.Vec3(0, 0, 0)
        for other in self.players():
            if other is not self.player and (self.seat, tick) == (0, SHOT_TICK):
                action, aim = SHOOT, other.position - self.player.position
            elif other is not self.player and (self.seat, tick) == (1, THROW_TICK):
                action, aim = THROW, other.position + other.velocity * 0.7 - self.player.position
        return Input(self.seen, action, sf.Vec3(3 + 2 * self.seat, 0, 0), aim)

    def apply(self, frame: Frame) -> None:
        self.seen += 1
        self.show_others(frame)
        predicted = self.player.position
        # --8<-- [start:replay]
        self.unconfirmed.popleft()  # the frame is the server's answer to this input
        with self.player.replay(frame.players[self.player.id]):
            for command in self.unconfirmed:
                self.player.move(command.velocity, DT)
        # --8<-- [end:replay]
        self.report["corrections"] += self.player.position != predicted

    def show_others(self, frame: Frame) -> None:
        for thing in self.manager.components:
            if isinstance(thing, sf.CollisionComponent) and thing.trigger:  # a coin or a ball
                if thing.id in frame.balls:
                    thing.position = frame.balls[thing.id]
                elif thing.id not in frame.coins:
                    self.manager.remove(thing)
        # --8<-- [start:ids]
        for number, position in frame.balls.items():
            if self.manager.get(number) is None:
                self.manager.add(new_ball(position), id=number)
                # --8<-- [end:ids]
                self.report["balls"].append(number)
        for number, state in frame.players.items():
            other = self.manager.get(number) or self.manager.add(sf.CharacterController(), id=number)
            if isinstance(other, sf.CharacterController) and other is not self.player:
                other.restore(state)

    def chime(self, event: sf.Event) -> None:
        """A game would play a sound here, at once. The coin goes when the server says so."""
        if is_coin(event.other):
            self.report["pickups"].append(event.other.id)

    def players(self) -> list[sf.CharacterController]:
        return [thing for thing in self.manager.components if isinstance(thing, sf.CharacterController)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int, help="the server's, on 127.0.0.1")
    parser.add_argument("seat", type=int, choices=range(len(JOIN_TICKS)))
    parser.add_argument("--patience", type=float, default=60, help="seconds to wait for the server")
    options = parser.parse_args()
    with contextlib.closing(Endpoint(seed=options.seat, patience=options.patience)) as endpoint:
        try:
            report = Client(endpoint, options.port, options.seat).run()
        except TimeoutError as error:
            sys.exit(f"The client stops: {error}.")
    print(json.dumps(report | {"lost": endpoint.lost, "malformed": endpoint.malformed}))
