"""Join bodies into hierarchies, and list their descendants."""

from surefoot._kernels import Table, inline, kernel, wide
from surefoot._world.poses import next_below


@kernel
def set_parents(rows: Table, history: Table, slots: Table, parents: Table) -> None:
    """Make each body a child of its parent, or of none where that is -1. No pose is changed."""
    for k in range(len(slots)):
        slot, parent = wide(slots[k]), wide(parents[k])
        _unlink(history, slot)
        if parent >= 0:
            own, first = history[slot], history[parent].first_child
            own.parent, own.next_sibling, history[parent].first_child = parent + 1, first, slot + 1
            if first:
                history[first - 1].previous_sibling = slot + 1
            rows[slot].is_linked = rows[parent].is_linked = True
            rows[parent].family = rows[parent].family or rows[parent].id
        family, below = rows[parent].family if parent >= 0 else rows[slot].id, slot
        while below >= 0:  # who meets whom has changed, so their overlaps are to be found again
            rows[below].family, rows[below].dirty = family, True
            below = next_below(history, slot, below)


@inline
def _unlink(history: Table, slot: int) -> None:
    own = history[slot]
    if own.previous_sibling:
        history[own.previous_sibling - 1].next_sibling = own.next_sibling
    elif own.parent:
        history[own.parent - 1].first_child = own.next_sibling
    if own.next_sibling:
        history[own.next_sibling - 1].previous_sibling = own.previous_sibling
    own.parent = own.next_sibling = own.previous_sibling = 0


@kernel
def list_descendants(rows: Table, history: Table, slots: Table, found: Table) -> int:
    """Write the descendants of these bodies that fit, and count them all."""
    count = 0
    for top in slots:
        slot = next_below(history, top, top) if rows[top].is_linked else -1
        while slot >= 0:
            if count < len(found):
                found[count] = slot
            count, slot = count + 1, next_below(history, top, slot)
    return count
