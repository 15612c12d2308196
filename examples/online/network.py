"""Ordered messages over UDP on 127.0.0.1, through a link that delays, loses and damages datagrams.

Each message has a number, and is sent again until the peer acknowledges it. So a bad link or a slow machine changes how
long the game takes, and not what happens in it.
"""

import contextlib
import heapq
import random
import select
import socket
import struct
import time
import zlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from messages import Message, decode, encode

HOST = "127.0.0.1"
DELAY, LOSS, DAMAGE = (0.01, 0.03), 0.15, 0.03
"""Seconds each way, and the shares of datagrams that are lost and cut short."""

RESEND, WINDOW, MAX_PEERS, MAX_INBOX = 0.015, 16, 8, 4096
HEADER = struct.Struct("<II")
"""How many messages the sender has received, and the number of this one. A CRC-32 ends the datagram."""

Wanted = TypeVar("Wanted")


@dataclass
class Peer:
    port: int
    sent: int = 0
    received: int = 0
    unacknowledged: dict[int, bytes] = field(default_factory=dict)
    early: dict[int, Message] = field(default_factory=dict)
    inbox: deque[Message] = field(default_factory=deque)


def datagram(received: int, number: int = 0, payload: bytes = b"") -> bytes:
    """With no payload, it is only an acknowledgement."""
    body = HEADER.pack(received, number) + payload
    return body + zlib.crc32(body).to_bytes(4, "little")


class Endpoint:
    """A socket on a port that the system chooses. No wait lasts longer than `patience` seconds."""

    def __init__(self, seed: int, patience: float) -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind((HOST, 0))
        self.socket.setblocking(False)
        self.port: int = self.socket.getsockname()[1]
        self.peers: dict[int, Peer] = {}
        self.lost = self.malformed = 0
        self._random, self._patience, self._next_resend = random.Random(seed), patience, 0.0
        self._in_flight: list[tuple[float, int, bytes]] = []

    def connect(self, port: int) -> Peer:
        return self.peers.setdefault(port, Peer(port))

    def send(self, peer: Peer, message: Message) -> None:
        peer.unacknowledged[peer.sent] = encode(message)
        peer.sent += 1

    def receive(self, peer: Peer, kind: type[Wanted]) -> Wanted:
        """The peer's next message of this kind. Others before it are dropped."""

        def has_arrived() -> bool:
            while peer.inbox and not isinstance(peer.inbox[0], kind):
                peer.inbox.popleft()
            return bool(peer.inbox)

        self.wait(has_arrived)
        message = peer.inbox.popleft()
        assert isinstance(message, kind)
        return message

    def wait(self, is_done: Callable[[], object]) -> None:
        deadline = time.monotonic() + self._patience
        while not is_done():
            if time.monotonic() > deadline:
                raise TimeoutError(f"a peer has not answered for {self._patience:g} s")
            self._transmit()
            select.select([self.socket], [], [], 0.003)
            for _ in range(256):
                try:
                    data, (host, port) = self.socket.recvfrom(65536)
                except (BlockingIOError, ConnectionError):  # Windows reports a closed port here
                    break
                try:
                    if host == HOST:
                        self._accept(data, port)
                except ValueError:
                    self.malformed += 1

    def close(self) -> None:
        """Nobody would repeat the last acknowledgement, so it skips the simulated link."""
        for peer in self.peers.values():
            self._send_now(peer.port, datagram(peer.received))
        self.socket.close()

    def _accept(self, data: bytes, port: int) -> None:
        """A malformed datagram raises `ValueError` before anything has changed."""
        if len(data) < HEADER.size + 4 or zlib.crc32(data[:-4]) != int.from_bytes(data[-4:], "little"):
            raise ValueError("a damaged datagram")
        (acknowledged, number), payload = HEADER.unpack_from(data), data[HEADER.size : -4]
        peer = self.peers.get(port) or Peer(port)
        if payload and 0 <= number - peer.received < WINDOW and len(peer.inbox) < MAX_INBOX:
            peer.early[number] = decode(payload)
        if len(self.peers) < MAX_PEERS:
            self.peers[port] = peer
        peer.unacknowledged = {n: kept for n, kept in peer.unacknowledged.items() if n >= acknowledged}
        while peer.received in peer.early:
            peer.inbox.append(peer.early.pop(peer.received))
            peer.received += 1

    def _transmit(self) -> None:
        now = time.monotonic()
        if now >= self._next_resend:
            self._next_resend = now + RESEND
            for peer in self.peers.values():
                for number, payload in list(peer.unacknowledged.items())[:WINDOW] or [(0, b"")]:
                    self._simulate_link(now, peer.port, datagram(peer.received, number, payload))
        while self._in_flight and self._in_flight[0][0] <= now:
            self._send_now(*heapq.heappop(self._in_flight)[1:])

    def _simulate_link(self, now: float, port: int, data: bytes) -> None:
        if self._random.random() < LOSS:
            self.lost += 1
            return
        if self._random.random() < DAMAGE:
            data = data[: self._random.randrange(len(data))]
        heapq.heappush(self._in_flight, (now + self._random.uniform(*DELAY), port, data))

    def _send_now(self, port: int, data: bytes) -> None:
        with contextlib.suppress(BlockingIOError, ConnectionError):  # one more lost datagram
            self.socket.sendto(data, (HOST, port))
