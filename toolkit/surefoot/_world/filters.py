"""Which pairs of bodies matter to each other."""

from surefoot._kernels import Record, Table, inline, subkernel


@inline
def meet(a: Record, b: Record) -> bool:
    is_family = a.id == b.id or (a.family != 0 and a.family == b.family)
    return not is_family and a.enabled and b.enabled and (a.layer & b.mask) != 0 and (b.layer & a.mask) != 0


@inline
def block(a: Record, b: Record) -> bool:
    return meet(a, b) and not a.trigger and not b.trigger


@inline
def report(a: Record, b: Record) -> bool:
    """Whether a pair raises overlap events."""
    wanted = a.trigger or b.trigger or a.overlap_events > 0 or b.overlap_events > 0
    return wanted and a.overlap_events >= 0 and b.overlap_events >= 0 and meet(a, b)


@inline
def is_among(sorted_ids: Table, number: int) -> bool:
    low, high = 0, len(sorted_ids)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if sorted_ids[middle] < number else (low, middle)
    return low < len(sorted_ids) and sorted_ids[low] == number


@inline
def _comes_after(a: Record, b: Record) -> bool:
    return a.id > b.id or (a.id == b.id and a.part > b.part)


@subkernel
def sort_by_id(rows: Table, slots: Table, first: int, end: int) -> int:
    """Sort a run of slots, drop repeats, and return its new end. Answers then depend on no tree's history."""
    gap = 1
    while gap < (end - first) // 3:
        gap = 3 * gap + 1
    while gap > 0:
        for k in range(first + gap, end):
            slot, place = slots[k], k
            while place - gap >= first and _comes_after(rows[slots[place - gap]], rows[slot]):
                slots[place] = slots[place - gap]
                place -= gap
            slots[place] = slot
        gap //= 3
    kept = min(first + 1, end)
    for k in range(first + 1, end):
        if slots[k] != slots[kept - 1]:
            slots[kept] = slots[k]
            kept += 1
    return kept
