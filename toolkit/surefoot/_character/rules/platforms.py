"""Platform motion: the character follows what it stands on."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep_margin, sweep_with
from surefoot._character.rules.channel import remark
from surefoot._character.rules.depenetration import displace
from surefoot._character.rules.stages import Limit, Stage
from surefoot._kernels import Record, advance, dot, length, scale, subkernel, vec


@subkernel
def follow_platform(queries: Record, character: Record) -> None:
    """Sweep the character by its platform's motion, against everything but the platform, and slide along that."""
    queries.stage, motion = Stage.PLATFORM, vec(character.carry)
    for _ in range(tol.MAX_CARRY_SLIDES):
        if length(motion) == 0.0:
            return
        character.in_the_open = False
        hit = sweep_with(queries, character, motion, sweep_margin(character), True, character.ground.body)
        displace(character, scale(motion, hit.fraction))
        left = scale(motion, 1.0 - hit.fraction)
        motion = advance(left, hit.normal, -min(dot(left, hit.normal), 0.0))
    if length(motion) > tol.NEGLIGIBLE:
        remark(queries, Limit.CARRY_SLIDES)
