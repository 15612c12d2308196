"""The broadphase's C functions. The Python hooks call them too, so that each is compiled once."""

import numpy as np

from surefoot._kernels import Callback, Table, array_at, call_pointer, kernel, pointer_to, record_at
from surefoot_native.broadphase.edit import TREE, set_each
from surefoot_native.broadphase.find import in_boxes
from surefoot_native.tree.nodes import NODE


@Callback
def set_boxes(user_data: int, ids: int, boxes: int, count: int) -> int:
    tree = record_at(user_data, TREE)
    nodes, places = (
        array_at(tree.nodes, tree.node_capacity, NODE),
        array_at(tree.places, tree.place_capacity, np.int32),
    )
    return set_each(
        tree, nodes, places, array_at(ids, count, np.int32), array_at(boxes, (count, 2, 3), np.float64)
    )


@Callback
def find_in_boxes(user_data: int, boxes: int, count: int, rows: int, capacity: int) -> int:
    tree = record_at(user_data, TREE)
    nodes = array_at(tree.nodes, tree.node_capacity, NODE)
    return in_boxes(
        nodes, array_at(boxes, (count, 2, 3), np.float64), array_at(rows, (capacity, 2), np.int32)
    )


@kernel
def call_set_boxes(function: int, tree: int, ids: Table, boxes: Table) -> int:
    return call_pointer(function, (tree, pointer_to(ids), pointer_to(boxes), len(ids)))


@kernel
def call_find_in_boxes(function: int, tree: int, boxes: Table, rows: Table) -> int:
    return call_pointer(function, (tree, pointer_to(boxes), len(boxes), pointer_to(rows), len(rows)))
