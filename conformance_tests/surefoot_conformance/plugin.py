"""The suite's pytest plugin: its options, its fixtures and its closing table. Load it with `-p`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator
from pathlib import PurePath
from typing import Any

import pytest

pytest.register_assert_rewrite("surefoot_conformance.rig")

import surefoot as sf  # noqa: E402
from surefoot._plugins.selection import Choice, select  # noqa: E402
from surefoot._plugins.validator import Validator  # noqa: E402
from surefoot_conformance.cases import FORMS, HEADINGS, combinations  # noqa: E402
from surefoot_conformance.rig import Scene  # noqa: E402

LOOSEST = 2e-3
"""No backend is allowed more than this, whatever tolerance it declares."""

_EXACT = 1e-6


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("surefoot")
    group.addoption("--backend", help="the backend to test")
    group.addoption("--broadphase", help="the backend whose broadphase to test")
    group.addoption("--narrowphase", help="the backend whose narrowphase to test")
    group.addoption("--full", action="store_true", help="run every rate, heading and speed")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "cases(**values): parameters, crossed in full only under --full")
    config.addinivalue_line("markers", "needs(capability): skipped on a backend that does not declare it")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    marker = metafunc.definition.get_closest_marker("cases")
    axes = dict(marker.kwargs) if marker else {}
    if "scene" in metafunc.fixturenames:
        axes = {**axes, "form": axes.get("form", FORMS), "heading": axes.get("heading", HEADINGS)}
    if axes:
        cases = combinations(axes, metafunc.config.getoption("--full"))
        ids = [",".join(f"{name}={value}" for name, value in zip(axes, case, strict=True)) for case in cases]
        metafunc.parametrize(list(axes), cases, ids=ids)


@pytest.fixture(scope="session")
def choices(pytestconfig: pytest.Config) -> dict[str, Choice]:
    return select(*(pytestconfig.getoption(f"--{name}") for name in ("backend", "broadphase", "narrowphase")))


@pytest.fixture(scope="session")
def tolerance(choices: dict[str, Choice]) -> float:
    """How far the backend's distances may be from the truth."""
    return min(max(choices["narrowphase"].backend.tolerance, _EXACT), LOOSEST)


@pytest.fixture(scope="session")
def slop(tolerance: float) -> float:
    """What is added to every allowance in a scenario, where errors build up over many queries."""
    return 0.0 if tolerance <= _EXACT else min(20 * tolerance, LOOSEST)


@pytest.fixture
def new_manager(
    request: pytest.FixtureRequest, choices: dict[str, Choice]
) -> Iterator[Callable[..., sf.CollisionManager]]:
    """Makes managers on the backend under test, with every answer validated."""
    for marker in request.node.iter_markers("needs"):
        backend = choices["narrowphase"].backend
        if marker.args[0] not in backend.capabilities:
            pytest.skip(f"backend {backend.name!r} does not declare the capability {marker.args[0]!r}")
    made = []

    def make(plugins: tuple[object, ...] = (), **options: Any) -> sf.CollisionManager:
        phases = {phase: choice.backend for phase, choice in choices.items()}
        made.append(sf.CollisionManager(**phases, plugins=[Validator(phases), *plugins], **options))
        return made[-1]

    yield make
    for manager in made:
        manager.close()


@pytest.fixture
def manager(new_manager: Callable[..., sf.CollisionManager]) -> sf.CollisionManager:
    return new_manager()


@pytest.fixture
def scene(new_manager: Callable[..., sf.CollisionManager], slop: float, form: str, heading: float) -> Scene:
    return Scene(new_manager, slop, form, heading)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if report.failed and "scene" in getattr(item, "funcargs", {}):
        report.sections.append(("the scene", str(item.funcargs["scene"])))  # type: ignore[attr-defined]
    if "surefoot_conformance" in item.path.parts:
        report.user_properties.append(
            ("subject", PurePath(item.path).stem.removeprefix("test_").replace("_", "-"))
        )
    return report


def pytest_terminal_summary(terminalreporter: Any) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in ("passed", "failed", "error", "skipped"):
        for report in terminalreporter.stats.get(outcome, ()):
            if subject := dict(getattr(report, "user_properties", ())).get("subject"):
                counts[subject]["failed" if outcome == "error" else outcome] += 1
    if counts:
        terminalreporter.section("conformance by subject")
        terminalreporter.line(f"{'subject':<16}{'passed':>8}{'failed':>8}{'skipped':>8}")
        for subject, count in sorted(counts.items()):
            line = f"{subject:<16}{count['passed']:>8}{count['failed']:>8}{count['skipped']:>8}"
            terminalreporter.line(line, red=count["failed"] > 0)
