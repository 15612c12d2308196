"""The bodies in boxes and along paths. Each kernel writes the rows that fit and returns how many there are."""

from surefoot._kernels import Table, inline, kernel, on_stack, row
from surefoot_native.broadphase.edit import given_box
from surefoot_native.tree.search import (
    STACK,
    WAITING,
    next_in_region,
    next_on_path,
    path_of,
    region_of,
    start,
)


@inline
def _add_row(found: Table, count: int, first: int, second: int) -> int:
    if count < len(found):
        found[count, 0], found[count, 1] = first, second
    return count + 1


@inline
def in_boxes(nodes: Table, boxes: Table, found: Table) -> int:
    stack, count = on_stack(STACK, WAITING), 0
    for query in range(len(boxes)):
        lower, upper = given_box(boxes, query)
        region, height = region_of(lower, upper), start(stack)
        while True:
            body, height = next_in_region(nodes, stack, height, region)
            if body < 0:
                break
            count = _add_row(found, count, query, body)
    return count


@kernel
def along(nodes: Table, boxes: Table, motions: Table, found: Table) -> int:
    stack, count = on_stack(STACK, WAITING), 0
    for query in range(len(boxes)):
        lower, upper = given_box(boxes, query)
        path, height = path_of(lower, upper, row(motions, query)), start(stack)
        while True:
            body, height = next_on_path(nodes, stack, height, path, 1.0)
            if body < 0:
                break
            count = _add_row(found, count, query, body)
    return count
