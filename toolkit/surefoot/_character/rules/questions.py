"""The names of the steps, and the questions that a step can leave for the backend."""

from surefoot._character.rules.measures import deepest_own, slack
from surefoot._kernels import Record, Vector, add, advance, inline, put, put_row, subkernel, vec

(
    START,
    CARRIED,
    SET_OFF,
    LOOKED,
    STRODE,
    FALL,
    WALK,
    LOWERED,
    PROBED,
    LIFTED,
    CROSSED,
    DROPPED,
    FINISH,
    FOUND_SURFACE,
    DONE,
) = range(15)


@inline
def is_waiting(m: Record) -> bool:
    return m.asks_contacts or m.asks_sweep or m.ray_count > 0


@inline
def ask_contacts(m: Record, position: Vector) -> None:
    m.asks_contacts, m.contacts_margin, m.skips_ground = True, 2.0 * m.skin, False
    put(m.contacts_at, position)


@subkernel
def look(m: Record) -> None:
    """Find what the character touches where it is."""
    ask_contacts(m, vec(m.position))
    m.step = LOOKED


@subkernel
def ask_sweep(m: Record, motion: Vector, then: int) -> None:
    """Sweep the character. Where its skin does not fit, it may come as near to anything as it is now."""
    m.asks_sweep, m.sweeps_blade, m.escapes, m.skips_ground = True, False, True, False
    is_squeezed = m.nearest - m.skin < deepest_own(m)
    m.sweep_margin = max(m.nearest - m.hair, 0.0) if is_squeezed else m.skin - slack(m)
    put(m.sweep_from, vec(m.position))
    put(m.motion, motion)
    m.step = then


@subkernel
def ask_sweep_and_contacts(m: Record, motion: Vector, then: int) -> None:
    """Most sweeps meet nothing, so ask in the same round for the contacts at the end."""
    ask_sweep(m, motion, then)
    ask_contacts(m, add(vec(m.position), motion))


@subkernel
def follow_sweep(m: Record) -> None:
    """Go as far as the sweep got."""
    put(m.position, advance(vec(m.position), vec(m.motion), m.fraction))


@subkernel
def ask_ray(m: Record, origin: Vector, reach: float) -> None:
    """Cast a ray straight up, or down if `reach` is below zero. Rays are numbered as they are asked."""
    put_row(m.ray_from, m.ray_count, origin)
    m.ray_reach[m.ray_count] = reach
    m.ray_count += 1
