"""A map from keys that is never changed. An updated one shares all but a few nodes with the old."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

_LEAF, _TWIGS, _BRANCHES = 16, 31, 61
"""Keys in a row share a leaf. The others are primes, so that no pattern of ids crowds one node."""

_EMPTY: dict[int, Any] = {}


class Trie(Generic[Value]):
    """Its three levels let two tries be compared in proportion to their difference, which no library's map offers."""

    __slots__ = ("_root",)

    def __init__(self) -> None:
        self._root: dict[int, dict[int, dict[int, Value]]] = _EMPTY

    def get(self, key: int) -> Value | None:
        branch, twig = _path(key)
        return self._root.get(branch, _EMPTY).get(twig, _EMPTY).get(key)

    def items(self) -> list[tuple[int, Value]]:
        """In the order of the keys."""
        leaves = (leaf for branch in self._root.values() for leaf in branch.values())
        return sorted((item for leaf in leaves for item in leaf.items()), key=lambda item: item[0])

    def updated(self, changes: Mapping[int, Value | None]) -> Trie[Value]:
        """A trie with these values, and without the keys whose value is `None`."""
        if not changes:
            return self
        new: Trie[Value] = Trie()
        new._root = root = dict(self._root)
        branches, twigs = set[int](), set[tuple[int, int]]()
        for key, value in changes.items():
            branch, twig = path = _path(key)
            if branch not in branches:
                branches.add(branch)
                root[branch] = dict(root.get(branch, _EMPTY))
            if path not in twigs:
                root[branch][twig] = dict(root[branch].get(twig, _EMPTY))
                twigs.add(path)
            if value is None:
                root[branch][twig].pop(key, None)
            else:
                root[branch][twig][key] = value
        for branch, twig in twigs:
            if not root[branch][twig]:
                del root[branch][twig]
        return new

    def differences(self, other: Trie[Value]) -> Iterator[tuple[int, Value | None, Value | None]]:
        """Each key whose value is not the same object in both, with its value here and in `other`."""
        for _, *branches in _differences(self._root, other._root, _EMPTY):
            for _, first, second in _differences(branches[0], branches[1], _EMPTY):
                yield from _differences(first, second, None)


def _path(key: int) -> tuple[int, int]:
    return key // (_LEAF * _TWIGS) % _BRANCHES, key // _LEAF % _TWIGS


def _differences(first: dict[int, Any], second: dict[int, Any], absent: Any) -> list[tuple[int, Any, Any]]:
    changed = [
        (key, value, other) for key, value in first.items() if (other := second.get(key, absent)) is not value
    ]
    return changed + [(key, absent, second[key]) for key in second.keys() - first.keys()]
