"""What the suite adds to pytest's report: the scene of a failure, and the table by subject."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pytest

import surefoot as sf

_MOST_LISTED = 12
_APPROXIMATE_ARRAY = type(pytest.approx(np.zeros(1)))


def describe(scene: object, managers: Sequence[sf.CollisionManager]) -> str:
    """A scenario's own words for its scene, or else what the test put into its managers."""
    if scene is not None:
        return str(scene)
    lines = [_line(owner) for manager in managers for owner in manager._scene.owners.values()]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED:] = [f"and {len(lines) - _MOST_LISTED} more"]
    return "\n".join(lines)


def _line(owner: Any) -> str:
    if isinstance(owner, sf.CollisionComponent):
        return f"id {owner.id}: {owner.shape!r} at {owner.position}, turned by {owner.rotation}"
    return repr(owner)


def compare(found: object, expected: Any) -> list[str] | None:
    """Both values in full. pytest's own account breaks on a `Vec3` against an array, and hides the array."""
    if not isinstance(found, tuple) or not isinstance(expected, _APPROXIMATE_ARRAY):
        return None
    return [f"{found!r} == {expected!r}", f"Obtained: {found!r}", f"Expected: {expected!r}"]


def fail_skipped(report: pytest.TestReport, subject: str) -> None:
    excuse = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr
    vars(report).pop("wasxfail", None)  # pytest would not count a failure that has this
    report.outcome, report.longrepr = "failed", f"no test of {subject} may be skipped. {excuse}"


def write_table(terminal: Any, title: str) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in ("passed", "failed", "error", "skipped"):
        for report in terminal.stats.get(outcome, ()):
            if subject := dict(getattr(report, "user_properties", ())).get("subject"):
                counts[subject]["failed" if outcome == "error" else outcome] += 1
    if counts:
        terminal.section(title)
        terminal.line(f"{'subject':<16}{'passed':>8}{'failed':>8}{'skipped':>8}")
        for subject, count in sorted(counts.items()):
            line = f"{subject:<16}{count['passed']:>8}{count['failed']:>8}{count['skipped']:>8}"
            terminal.line(line, red=count["failed"] > 0)
