"""Cut a scene that breaks a promise down to a small one that still does, and report that."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import surefoot as sf
from surefoot_conformance.rig.generator.plan import ZERO, Block, Plan
from surefoot_conformance.rig.generator.playing import play
from surefoot_conformance.rig.generator.promises import Breach, breaches


def verify(
    plan: Plan, new_manager: Callable[[], sf.CollisionManager], slop: float, patience: float = 10
) -> int:
    """Play a plan and return the count of its moves, or raise `AssertionError` with a small scene that fails."""
    __tracebackhide__ = True

    def judge(candidate: Plan) -> list[Breach]:
        return breaches(candidate, play(candidate, new_manager), slop)

    if found := judge(plan):
        small, breach = shrink(plan, found[0], judge, patience)
        raise AssertionError(f"{breach}\n{small}")
    return plan.frames * len(plan.characters)


def shrink(
    plan: Plan, breach: Breach, judge: Callable[[Plan], list[Breach]], patience: float = 10
) -> tuple[Plan, Breach]:
    """Drop frames, characters and pieces while the same promise is broken, for at most `patience` seconds."""
    deadline = time.monotonic() + patience
    while True:
        for candidate in _smaller(plan, breach):
            if time.monotonic() > deadline:
                return plan, breach
            if same := [found for found in judge(candidate) if found.promise == breach.promise]:
                plan, breach = candidate, same[0]
                break
        else:
            return plan, breach


def _smaller(plan: Plan, breach: Breach) -> Iterator[Plan]:
    """Plans with less in them, the boldest cuts first."""
    characters, pieces = plan.characters, plan.pieces
    if breach.frame < plan.frames:
        yield replace(plan, frames=breach.frame)
    if len(characters) > 1:
        yield replace(plan, characters=(characters[breach.character],))
        for k in range(len(characters)):
            yield replace(plan, characters=characters[:k] + characters[k + 1 :])
    if plan.lean != ZERO:
        yield replace(plan, lean=ZERO)
    for k in range(len(plan.crates)):
        yield replace(plan, crates=plan.crates[:k] + plan.crates[k + 1 :])
    for k, piece in reversed(list(enumerate(pieces))):
        if not (isinstance(piece, Block) and piece.is_needed):
            yield replace(plan, pieces=pieces[:k] + pieces[k + 1 :])
