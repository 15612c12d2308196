"""The broadphase's three questions. Each kernel writes the rows that fit and returns how many there are."""

from surefoot._kernels import Table, entry, inline, on_stack, row
from surefoot_native.broadphase.edit import given_box
from surefoot_native.tree.lanes import lanes_in_box
from surefoot_native.tree.nodes import LANES, lane_box
from surefoot_native.tree.search import (
    STACK,
    WAITING,
    next_in_region,
    next_on_path,
    path_of,
    push_lanes,
    region_of,
    start,
)


@inline
def _note(found: Table, count: int, first: int, second: int) -> int:
    if count < len(found):
        found[count, 0], found[count, 1] = first, second
    return count + 1


@entry
def in_boxes(nodes: Table, boxes: Table, found: Table) -> int:
    stack, count = on_stack(STACK, WAITING), 0
    for query in range(len(boxes)):
        lower, upper = given_box(boxes, query)
        region, height = region_of(lower, upper), start(stack)
        while True:
            body, height = next_in_region(nodes, stack, height, region)
            if body < 0:
                break
            count = _note(found, count, query, body)
    return count


@entry
def along(nodes: Table, boxes: Table, motions: Table, found: Table) -> int:
    stack, count = on_stack(STACK, WAITING), 0
    for query in range(len(boxes)):
        lower, upper = given_box(boxes, query)
        path, height = path_of(lower, upper, row(motions, query)), start(stack)
        while True:
            body, height = next_on_path(nodes, stack, height, path, 1.0)
            if body < 0:
                break
            count = _note(found, count, query, body)
    return count


@entry
def pairs(nodes: Table, places: Table, asked: Table, ids: Table, every_body: bool, found: Table) -> int:
    """Each body climbs to the root and searches the branches that it passes. `asked` is all false before and after.

    If most bodies are asked about, all search, in the order of the nodes, and only the branches after their
    own. That finds each pair once and keeps the same few nodes in the cache.
    """
    stack, count = on_stack(STACK, WAITING), 0
    for body in ids:
        asked[body] = every_body
    for k in range(len(nodes) * LANES if every_body else len(ids)):
        place = k if every_body else places[ids[k]] - 1
        body = ~nodes[place // LANES].child[place % LANES]
        if not 0 <= body < len(places):  # a node, or an empty lane
            continue
        asked[body] |= not every_body
        lower, upper = lane_box(nodes[place // LANES], place % LANES)
        region, height = region_of(lower, upper), 0
        while place >= 0:
            node, own = nodes[place // LANES], 1 << (place % LANES)
            lanes = lanes_in_box(node, region.lower, region.upper) & (-2 * own if every_body else ~own)
            height, place = push_lanes(stack, height, node, lanes), node.parent
        while True:
            other, height = next_in_region(nodes, stack, height, region)
            if other < 0:
                break
            if (asked[body] or asked[other]) if every_body else not asked[other]:
                count = _note(found, count, body, other)
    for body in ids:
        asked[body] = False
    return count
