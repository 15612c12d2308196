"""`from_bytes` and `load` give a usable result or an `InputError`, whatever they are given."""

import io
import json
import struct
import zipfile
import zlib

import numpy as np
import pytest

import surefoot as sf
from surefoot._snapshots import archive
from surefoot_conformance.rig.busy_world import DT, build, play, survey

NASTY = [np.nan, np.inf, -np.inf, 1e300, -1, 0, 1, 2, 3, 2**31, 2**70, 0.5, None, "text", [], {}, True]


@pytest.fixture(scope="module")
def game():
    manager = build(sf.CollisionManager("native"))
    play(manager, range(10))
    return manager


@pytest.fixture(scope="module")
def saved(game):
    game.save(file := io.BytesIO())
    return file.getvalue()


def signed(body):
    return bytes(body) + struct.pack("<I", zlib.crc32(body))


def packed(header, arrays, write=np.savez):
    write(file := io.BytesIO(), header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return io.BytesIO(file.getvalue())


def unpacked(saved):
    arrays = dict(np.load(io.BytesIO(saved), allow_pickle=False))
    return json.loads(arrays.pop("header").tobytes()), arrays


def test_the_fullest_state_fits_and_is_rounded_by_less_than_a_hundredth_of_a_millimetre():
    manager, up = sf.CollisionManager(), np.array([0.1, 1, 0.2])
    deck = manager.add(sf.BoxCollisionComponent((9, 0.5, 9), surface_velocity=(0.1, 0.2, 0.3)), id=2**53)
    player = manager.add(sf.CharacterController(sf.Box((0.31, 0.87, 0.29)), position=(0.1, 1.6, 0.3), up=up))
    for frame in range(60):
        deck.position, deck.rotation = np.array([1.1, 0.3, 0.7]) * frame / 99, (0.01, frame / 300, 0.02, 1)
        player.move(np.cross(up, (1.3, 0, 0.7)), DT)
    state = player.snapshot()
    data = state.to_bytes()
    assert (player.grounded, 250 < len(data) <= 256) == (True, True)
    ends = []
    for start in (state, sf.CharacterState.from_bytes(data)):
        player.restore(start)
        assert player.position == state.position
        player.move((1, 0, 0), DT)
        ends.append(player.position)
    assert ends[0] == pytest.approx(ends[1], abs=1e-5)


def test_a_state_that_is_cut_padded_or_changed_in_any_bit_is_refused(game):
    data = game.find("sailor").snapshot().to_bytes()
    flipped = [(int.from_bytes(data) ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * len(data))]
    for bad in (
        *(data[:size] for size in range(len(data))),
        data + b"\0",
        bytes(10**7),
        "text",
        None,
        *flipped,
    ):
        with pytest.raises(sf.InputError, match="data"):
            sf.CharacterState.from_bytes(bad)
    with pytest.raises(sf.InputError, match="version 2"):
        sf.CharacterState.from_bytes(signed(data[:1] + b"\2" + data[2:-4]))


def test_a_forged_state_is_refused_or_moves_on_with_finite_numbers():
    manager, random, accepted = build(sf.CollisionManager("native")), np.random.default_rng(0), 0
    play(manager, range(4))
    sailor = manager.find("sailor")
    data = sailor.snapshot().to_bytes()[:-4]
    for _ in range(3000):
        body, at = bytearray(data), random.integers(len(data) - 8)
        poison = struct.pack("<d", NASTY[random.integers(8)]) if random.random() < 0.5 else random.bytes(1)
        body[at : at + len(poison)] = poison
        try:
            sailor.restore(sf.CharacterState.from_bytes(signed(body)))
        except sf.InputError:
            continue
        sailor.move((1, 0, 0), DT)
        accepted += 1
        assert np.isfinite([*sailor.position, *sailor.rotation, *sailor.velocity]).all()
    assert 100 < accepted < 2900


def test_a_save_that_is_cut_short_or_damaged_is_refused_or_reads_the_same(game, saved):
    random = np.random.default_rng(0)
    for size in (0, 1, 30, *random.integers(len(saved), size=40)):
        with pytest.raises(sf.InputError, match="cut short"):
            sf.CollisionManager.load(io.BytesIO(saved[:size]))
    same = []
    for at in random.integers(len(saved), size=200):
        damaged = bytearray(saved)
        damaged[at] ^= 1 << random.integers(8)
        try:
            same.append(survey(sf.CollisionManager.load(io.BytesIO(damaged))) == survey(game))
        except sf.InputError:
            continue
    assert all(same)
    assert len(same) < 100


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_a_forged_save_is_refused_or_plays_on(saved, seed):
    random, accepted = np.random.default_rng(seed), 0
    for _ in range(150):
        header, arrays = unpacked(saved)
        if random.random() < 0.5:
            places = list(places_in(header))
            holder, key = places[random.integers(len(places))]
            holder[key] = NASTY[random.integers(len(NASTY))]
        else:
            array = [a for a in arrays.values() if a.size][
                random.integers(sum(a.size > 0 for a in arrays.values()))
            ]
            array.flat[random.integers(array.size)] = NASTY[
                random.integers(0 if array.dtype.kind == "f" else 4, 9)
            ]
        try:
            manager = sf.CollisionManager.load(packed(header, arrays), threads=1)
        except sf.InputError as error:
            assert str(error).startswith("cannot load")  # noqa: PT017
            continue
        with manager:
            accepted += 1
            for thing in manager.components:
                if hasattr(thing, "move"):
                    thing.move((1, 0, 0), DT)
            manager.update(DT)
            assert not np.isnan(survey(manager)[2]).any()
    assert 10 < accepted < 140


@pytest.mark.parametrize("name", ["bodies.position", "bodies.rotation", "states.velocity", "shapes.floats"])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_number_that_is_not_finite_is_named(saved, name, value):
    header, arrays = unpacked(saved)
    arrays[name].flat[0] = value
    with pytest.raises(sf.InputError, match="finite"):
        sf.CollisionManager.load(packed(header, arrays))


def test_what_could_fill_the_memory_or_run_code_is_refused(saved, monkeypatch):
    header, arrays = unpacked(saved)
    with zipfile.ZipFile(liar := io.BytesIO(), "w") as file, file.open("header.npy", "w") as member:
        np.lib.format.write_array_header_1_0(
            member, {"descr": "|u1", "fortran_order": False, "shape": (10**13,)}
        )
    for bad, cause in (
        (packed(header, arrays, np.savez_compressed), "compressed"),
        (packed(header, arrays | {"extra": np.array([print])}), "holds object"),
        (packed(header | {"version": 2}, arrays), "version 2"),
        (packed([], arrays), "no saved game"),
        (io.BytesIO(liar.getvalue()), "damaged"),
        (io.StringIO("text"), "binary mode"),
        ("missing.npz", "missing.npz: cannot read"),
    ):
        with pytest.raises(sf.InputError, match=cause):
            sf.CollisionManager.load(bad)
    monkeypatch.setattr(archive, "MAX_BYTES", len(saved) - 1)
    with pytest.raises(sf.InputError, match="too large"):
        sf.CollisionManager.load(io.BytesIO(saved))
