"""Boil a backend's contacts down to the few that matter."""

from surefoot._kernels import Record, Table, dot, inline, put, scale, sub, subkernel, vec


@subkernel
def add_touch(m: Record, touches: Table, new: Record) -> None:
    """Keep a contact unless a nearer one hides it, and drop those that it hides.

    A contact is hidden when its point lies on or behind the plane of a nearer one. That is how the edges
    between the triangles of a floor, or between two flush boxes, stop being obstacles.
    """
    if (
        new.gap + m.skin < -0.999 * m.radius
        and new.triangle >= 0
        and dot(vec(new.surface), vec(new.surface)) > 0.0
    ):
        _leave_by_the_face(m, new)
    m.nearest = min(m.nearest, new.gap + m.skin)
    for k in range(m.touch_count):
        if touches[k].gap <= new.gap and _hides(m, touches[k], new):
            _share_surface(m, touches[k], new)
            return
    count, farthest = 0, 0
    for k in range(m.touch_count):
        if new.gap < touches[k].gap and _hides(m, new, touches[k]):
            _share_surface(m, new, touches[k])
            continue
        touches[count] = touches[k]
        farthest = count if touches[count].gap > touches[farthest].gap else farthest
        count += 1
    if count < len(touches):
        touches[count] = new
        count += 1
    elif new.gap < touches[farthest].gap:
        touches[farthest] = new
    m.touch_count = count


@inline
def _leave_by_the_face(m: Record, touch: Record) -> None:
    """A triangle runs through the character. The way out of it may be sideways, but that of its surface is not."""
    normal = vec(touch.surface)
    height = dot(sub(vec(m.contacts_at), vec(touch.point)), normal)
    if (normal[1] if abs(height) <= m.hair else height) < 0.0:  # from the very middle, go up
        normal = scale(normal, -1.0)
    put(touch.normal, normal)
    put(touch.surface, normal)
    touch.gap = (
        abs(height) - abs(normal[1]) * max(m.half[1] - m.radius, 0.0) - min(m.radius, m.half[1]) - m.skin
    )


@inline
def _hides(m: Record, near: Record, far: Record) -> bool:
    # A pusher's face may have passed the wall behind the character. That wall opposes it, and still counts.
    surface = vec(far.surface)
    is_seam = near.body == far.body and dot(surface, surface) > 0.0 and dot(surface, vec(far.normal)) < 0.999
    opposed = dot(vec(near.normal), vec(far.normal)) < -0.01 and not is_seam
    return not opposed and dot(sub(vec(far.point), vec(near.point)), vec(near.normal)) <= m.tolerance + 1e-9


@inline
def _share_surface(m: Record, kept: Record, dropped: Record) -> None:
    """A tread and its riser both report their common edge. The tread's is the surface to stand on."""
    same = dropped.gap - kept.gap <= 1e-9 and dot(vec(kept.normal), vec(dropped.normal)) > 1.0 - 1e-9
    if same and dropped.surface[1] > kept.surface[1]:
        put(kept.surface, vec(dropped.surface))
