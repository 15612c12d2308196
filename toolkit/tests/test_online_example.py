"""`examples/online` plays a whole game between three processes, over a bad link."""

import contextlib
import importlib
import math
import random
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import surefoot as sf

ONLINE = Path(__file__).parents[2] / "examples" / "online"
FIRST, SECOND, BALL = 7, 8, 9
"""The server's ids. The floor is 1, and the coins are 2 to 6."""


@pytest.fixture(scope="module")
def reports(warmed_up):
    return runpy.run_path(str(ONLINE / "run.py"))["play"]()


@pytest.fixture
def modules(monkeypatch):
    monkeypatch.syspath_prepend(ONLINE)
    yield importlib.import_module("messages"), importlib.import_module("network")
    del sys.modules["messages"], sys.modules["network"]


@contextlib.contextmanager
def started(script, *arguments):
    command = [sys.executable, str(ONLINE / script), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_clients_predict_where_the_server_ends_over_a_link_that_loses_and_damages(reports):
    server, *clients = reports
    assert [x for x, _, _ in server["positions"].values()] == pytest.approx([12, 15])
    for client in clients:
        assert client["positions"] == server["positions"]
        assert client["predicted"] == server["positions"][str(client["id"])]
    assert min(server["lost"], server["malformed"]) > 0


def test_each_pickup_fires_once_on_the_server_and_once_on_its_client(reports):
    server, *clients = reports
    assert sorted(server["pickups"]) == [[FIRST, 2], [FIRST, 3], [FIRST, 4], [SECOND, 5], [SECOND, 6]]
    assert [client["pickups"] for client in clients] == [[2, 3, 4], [5, 6]]
    assert [client["left"] for client in clients] == [["floor"], ["floor"]]


def test_the_late_joiner_gets_the_world_without_the_coin_that_was_taken(reports):
    assert [client["coins_at_join"] for client in reports[1:]] == [5, 4]


def test_the_ball_has_the_servers_id_and_its_knock_is_the_only_correction(reports):
    assert [report["balls"] for report in reports] == [[BALL]] * 3
    assert [client["corrections"] for client in reports[1:]] == [1, 0]


def test_a_shot_into_the_past_hits_where_a_plain_one_misses(reports):
    assert reports[0]["shots"] == [{"hit": SECOND, "plain": None}]


def test_a_server_whose_client_says_hello_and_dies_stops(modules):
    messages, network = modules
    with started("server.py", "--patience", "1") as server:
        with contextlib.closing(network.Endpoint(0, patience=1)) as client:
            hello = network.datagram(0, 0, messages.encode(messages.Hello(0)))
            client.socket.sendto(hello, (network.HOST, int(server.stdout.readline())))
            assert "The server stops" in server.communicate(timeout=120)[1]
        assert server.returncode == 1


def test_a_client_whose_server_is_silent_stops():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with started("client.py", str(silent.getsockname()[1]), "0", "--patience", "0.2") as client:
            assert "The client stops" in client.communicate(timeout=120)[1]
            assert client.returncode == 1


def test_malformed_datagrams_are_dropped_and_take_no_messages_place(modules):
    messages, network = modules
    east, state = sf.Vec3(1, 0, 0), sf.CollisionManager().add(sf.CharacterController()).snapshot()
    good, frame = (
        messages.Input(3, 0, east, east),
        messages.encode(messages.Frame({1: state}, {2: east}, [3])),
    )
    payloads = [
        b"?",
        messages.encode(good)[:-1],
        messages.encode(good._replace(aim=sf.Vec3(math.nan, 0, 0))),
        frame[:20] + bytes([frame[20] ^ 1]) + frame[21:],
        frame[:-1],
        frame + b"1234",
    ]
    whole = network.datagram(0, 0, messages.encode(good))
    bad = [b"", whole[:-1], random.Random(0).randbytes(99), *(network.datagram(0, 0, p) for p in payloads)]
    with (
        contextlib.closing(network.Endpoint(0, 60)) as endpoint,
        socket.socket(type=socket.SOCK_DGRAM) as sender,
    ):
        sender.bind((network.HOST, 0))
        for data in bad:
            sender.sendto(data, (network.HOST, endpoint.port))
        endpoint.wait(lambda: endpoint.malformed == len(bad) or endpoint.peers)
        assert not endpoint.peers
        sender.sendto(whole, (network.HOST, endpoint.port))
        assert endpoint.receive(endpoint.connect(sender.getsockname()[1]), messages.Input) == good
