"""The messages, and their bytes. `decode` raises `ValueError` for bytes that are no message."""

import math
import struct
from typing import NamedTuple

import surefoot as sf

NOTHING, SHOOT, THROW = range(3)


class Hello(NamedTuple):
    seat: int


class Chunk(NamedTuple):
    """A piece of a saved game."""

    data: bytes


class Welcome(NamedTuple):
    """The saved game is complete. It is the world at the start of `tick`."""

    tick: int
    player_id: int


class Input(NamedTuple):
    """What a player does in one tick. `seen` is the tick of the frame that was on its screen."""

    seen: int
    action: int
    velocity: sf.Vec3
    aim: sf.Vec3


class Frame(NamedTuple):
    """The world after one more tick, by the server's ids."""

    players: dict[int, sf.CharacterState]
    balls: dict[int, sf.Vec3]
    coins: list[int]


Message = Hello | Chunk | Welcome | Input | Frame

HELLO, WELCOME, INPUT = struct.Struct("<B"), struct.Struct("<II"), struct.Struct("<IB6d")
COUNTS, PLAYER, BALL, COIN = (struct.Struct(layout) for layout in ("<3B", "<IH", "<I3d", "<I"))


def encode(message: Message) -> bytes:
    match message:
        case Hello(seat):
            return b"H" + HELLO.pack(seat)
        case Chunk(data):
            return b"C" + data
        case Welcome(tick, player_id):
            return b"W" + WELCOME.pack(tick, player_id)
        case Input(seen, action, velocity, aim):
            return b"I" + INPUT.pack(seen, action, *velocity, *aim)
        case Frame(players, balls, coins):
            parts = [b"F", COUNTS.pack(len(players), len(balls), len(coins))]
            for number, state in players.items():
                data = state.to_bytes()
                parts += [PLAYER.pack(number, len(data)), data]
            parts += [BALL.pack(number, *position) for number, position in balls.items()]
            return b"".join(parts + [COIN.pack(number) for number in coins])


def decode(data: bytes) -> Message:
    kind, body = data[:1], data[1:]
    try:
        match kind:
            case b"H":
                return Hello(*HELLO.unpack(body))
            case b"C":
                return Chunk(body)
            case b"W":
                return Welcome(*WELCOME.unpack(body))
            case b"I":
                seen, action, *numbers = INPUT.unpack(body)
                return Input(seen, action, _vector(numbers[:3]), _vector(numbers[3:]))
            case b"F":
                return _frame(body)
    except (struct.error, sf.InputError) as error:
        raise ValueError(f"a malformed message: {error}") from error
    raise ValueError("an unknown kind of message")


def _frame(body: bytes) -> Frame:
    frame, at = Frame({}, {}, []), COUNTS.size
    players, balls, coins = COUNTS.unpack_from(body)
    for _ in range(players):
        number, size = PLAYER.unpack_from(body, at)
        at += PLAYER.size + size
        frame.players[number] = sf.CharacterState.from_bytes(body[at - size : at])
    for _ in range(balls):
        number, *position = BALL.unpack_from(body, at)
        frame.balls[number], at = _vector(position), at + BALL.size
    frame.coins.extend(struct.unpack(f"<{coins}I", body[at:]))
    return frame


def _vector(numbers: list[float]) -> sf.Vec3:
    if not math.hypot(*numbers) < 1e6:  # NaN fails this too
        raise ValueError("a vector is too long, or not finite")
    return sf.Vec3(*numbers)
