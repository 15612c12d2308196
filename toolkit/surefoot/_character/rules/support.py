"""Classify the contacts of a character on the ground, and find the one that holds it up."""

from typing import NamedTuple

import numpy as np

from surefoot._character.rules.measures import (
    NOTHING,
    UP,
    along_slope,
    goes_into,
    is_touching,
    is_walkable,
    longest_nudge,
)
from surefoot._character.rules.records import GROUND, STEP, UNKNOWN
from surefoot._character.rules.step_probe import classify_contact, probe_step
from surefoot._character.rules.substeps import walking_duration
from surefoot._kernels import ZERO, Record, Vector, each, inline, scale, subkernel, vec, wide


class Support(NamedTuple):
    """`contact` is the index of the one that holds the character up, or `NOTHING`.

    `heading` is the desired velocity, tilted along the highest ground.
    """

    contact: int
    heading: Vector


@inline
def no_support() -> Support:
    return Support(wide(NOTHING), ZERO)


@subkernel
def find_support(
    queries: Record, character: Record, contacts: Record, has_landed: bool, has_dropped: bool
) -> Support:
    """Probe the contacts that matter, and choose between the ground and the edge of a step.

    A character that `has_landed` from the air, or `has_dropped` by a sweep, is held by what it touches even if
    that is a little way off.
    """
    duration, epsilon = walking_duration(character), character.epsilon
    for contact in each(contacts):
        if contact.role == UNKNOWN:
            contact.role = classify_contact(character, contact)
    while True:
        ground, lift = _highest_ground(contacts)
        slope = vec(contacts.items[ground].normal) if ground != NOTHING else UP
        heading = along_slope(vec(character.request.velocity), slope)
        unknown = _next_to_probe(character, contacts, scale(heading, duration), lift)
        if unknown == NOTHING:
            break
        probe_step(queries, character, contacts.items[unknown])
    if lift >= -2.0 * epsilon or has_landed:
        return Support(ground, heading)
    for k in range(contacts.count):
        edge = contacts.items[k]
        if edge.role == STEP and edge.normal[1] > 0.0:
            return Support(k if edge.separation <= 2.0 * epsilon or has_dropped else NOTHING, heading)
    is_near = lift >= -longest_nudge(character) or has_dropped or character.snap_distance == 0.0
    return Support(ground if is_near else NOTHING, heading)


@inline
def _highest_ground(contacts: Record) -> tuple[int, float]:
    """The index of the ground that the character would rest on, and how far it must rise to do so."""
    best, lift = NOTHING, -np.inf
    for k in range(contacts.count):
        contact = contacts.items[k]
        if contact.role == GROUND and -contact.separation / contact.normal[1] > lift:
            best, lift = k, -contact.separation / contact.normal[1]
    return best, lift


@inline
def _next_to_probe(character: Record, contacts: Record, motion: Vector, lift: float) -> int:
    """The index of a contact without a role that is in the way of `motion`, or that may hold the character up."""
    for k in range(contacts.count):
        contact = contacts.items[k]
        holds_up = contact.normal[1] > 0.0 and lift < -2.0 * character.epsilon
        if is_touching(character, contact):
            matters = holds_up or contact.separation < -2.0 * character.epsilon or goes_into(contact, motion)
        else:
            matters = holds_up and is_walkable(character, vec(contact.normal))
        if matters and contact.role == UNKNOWN:
            return k
    return NOTHING


@subkernel
def highest_face(character: Record, contacts: Record) -> int:
    """The index of the touching contact whose normal points up the most, or `NOTHING` if none points up."""
    best, upward = NOTHING, 0.0
    for k in range(contacts.count):
        if is_touching(character, contacts.items[k]) and contacts.items[k].normal[1] > upward:
            best, upward = k, contacts.items[k].normal[1]
    return best
