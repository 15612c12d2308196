"""What surfaces do to the velocity of a light body."""

import itertools

from surefoot._geometry.vectors import Vec3

STILL = Vec3(0.0, 0.0, 0.0)

ROUNDING = 1e-9
"""The share of a speed that is only rounding."""


def clip(velocity: Vec3, normals: list[Vec3]) -> Vec3:
    """The nearest velocity that goes into none of the surfaces: along one, along the crease of two, or none."""
    least = -ROUNDING * velocity.length()
    if all(velocity.dot(normal) >= least for normal in normals):
        return velocity
    creases = [a.cross(b).normalized() for a, b in itertools.combinations(normals, 2)]
    ways = [velocity - normal * velocity.dot(normal) for normal in normals]
    ways += [crease * velocity.dot(crease) for crease in creases]
    allowed = [way for way in ways if all(way.dot(normal) >= least for normal in normals)]
    best = max(allowed, key=Vec3.length, default=STILL)
    return best if best.length() > -least else STILL


def rebound(
    velocity: Vec3, slide: Vec3, bounce: float, friction: float, fall: Vec3, when: float
) -> tuple[Vec3, bool]:
    """The velocity after an impact, and whether it has bounced.

    Args:
        velocity: Before the impact.
        slide: What `clip` leaves of that.
        bounce: The coefficient of restitution.
        friction: Coulomb's coefficient.
        fall: What gravity adds to the velocity in each move.
        when: The share of the move that had passed.
    """
    impact, away = (slide - velocity).length(), (slide - velocity).normalized()
    pull, leaving = max(-fall.dot(away), 0.0), bounce * impact
    if bounce > 0 and impact - leaving < 2 * pull:
        # Gravity comes a frame at a time, which feeds a bounce early in a frame. That would keep a low one going.
        leaving += pull * (when - 0.5) * (1 + bounce)
    if leaving <= pull:
        leaving = 0.0
    speed = max(slide.length() - friction * (impact + leaving), 0.0)
    return slide.normalized() * speed + away * leaving, leaving > 0
