"""The suite's pytest plugin: its options, its fixtures and its closing table. Load it with `-p`."""

import sys
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

pytest.register_assert_rewrite("surefoot_conformance.rig")

import surefoot as sf  # noqa: E402
from surefoot._plugins.host import Host  # noqa: E402
from surefoot._plugins.selection import PHASES, Choice, select  # noqa: E402
from surefoot._plugins.validator import Validator  # noqa: E402
from surefoot_conformance import reporting, subjects  # noqa: E402
from surefoot_conformance.cases import FORMS, HEADINGS, combinations  # noqa: E402
from surefoot_conformance.rig import Scene  # noqa: E402

LOOSEST = 2e-3
"""A backend that declares a looser tolerance than this fails."""

_EXACT = 1e-6
_OFFERS_POINTERS = pytest.StashKey[bool]()
_MANAGERS = pytest.StashKey[list[sf.CollisionManager]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("surefoot")
    group.addoption("--backend", help="the backend to test")
    group.addoption("--broadphase", help="the backend whose broadphase to test")
    group.addoption("--narrowphase", help="the backend whose narrowphase to test")
    group.addoption("--subject", action="append", default=[], help="run only this subject; may be repeated")
    group.addoption("--full", action="store_true", help="run every rate, heading and speed")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "cases(**values): parameters, crossed in full only under --full")
    config.addinivalue_line("markers", "needs(capability): skipped on a backend that does not declare it")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> pytest.ExitCode | None:
    """Refuse in one line, where every test would fail for the same reason or none would run."""
    try:
        subjects.check(config.getoption("--subject"))
        if _runs_alone(config):
            _chosen(config)
    except sf.SurefootError as error:
        print(f"surefoot: {error}", file=sys.stderr)
        return pytest.ExitCode.TESTS_FAILED
    return None


def _runs_alone(config: pytest.Config) -> bool:
    """Whether this is `surefoot conformance`, and not a run that has other tests too."""
    return config.rootpath.resolve() == subjects.FOLDER


def _chosen(config: pytest.Config) -> dict[str, Choice]:
    chosen = select(*(config.getoption(f"--{name}") for name in ("backend", *PHASES)))
    backend = chosen["narrowphase"].backend
    if backend.tolerance > LOOSEST:
        raise sf.BackendError(
            f"backend {backend.name!r} does not conform: it declares a tolerance of {backend.tolerance:g} m, "
            f"and the loosest allowed is {LOOSEST:g} m"
        )
    return chosen


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    wanted = [subjects.spelled(name) for name in config.getoption("--subject")]
    subject = subjects.of(collection_path)
    return True if wanted and subject and subject not in wanted else None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    marker = metafunc.definition.get_closest_marker("cases")
    axes = dict(marker.kwargs) if marker else {}
    if "scene" in metafunc.fixturenames:
        axes = {**axes, "form": axes.get("form", FORMS), "heading": axes.get("heading", HEADINGS)}
    if "driver" in metafunc.fixturenames and (drivers := _drivers_for(metafunc)) != ("replay",):
        metafunc.parametrize("driver", drivers)
    if axes:
        cases = combinations(axes, metafunc.config.getoption("--full"))
        ids = [",".join(f"{name}={value}" for name, value in zip(axes, case, strict=True)) for case in cases]
        metafunc.parametrize(list(axes), cases, ids=ids)


def _drivers_for(metafunc: pytest.Metafunc) -> tuple[str, ...]:
    """Both drivers where the backend offers function pointers and the subject has characters in it."""
    stash = metafunc.config.stash
    if _OFFERS_POINTERS not in stash:
        host = Host(_chosen(metafunc.config))
        try:
            stash[_OFFERS_POINTERS] = host.function_pointers() is not None
        finally:
            host.close()
    has_characters = subjects.of(metafunc.definition.path) not in subjects.WITHOUT_CHARACTERS
    return ("replay", "direct") if stash[_OFFERS_POINTERS] and has_characters else ("replay",)


@pytest.fixture
def driver() -> str:
    """Under `"replay"` every answer is validated. Under `"direct"` nothing wraps the hooks, and threads are on."""
    return "replay"


@pytest.fixture(scope="session")
def choices(pytestconfig: pytest.Config) -> dict[str, Choice]:
    return _chosen(pytestconfig)


@pytest.fixture(scope="session")
def tolerance(choices: dict[str, Choice]) -> float:
    """How far the backend's distances may be from the truth."""
    return max(choices["narrowphase"].backend.tolerance, _EXACT)


@pytest.fixture(scope="session")
def slop(tolerance: float) -> float:
    """What is added to every allowance in a scenario, where errors build up over many queries."""
    return 0.0 if tolerance <= _EXACT else min(20 * tolerance, LOOSEST)


@pytest.fixture
def new_manager(
    request: pytest.FixtureRequest, choices: dict[str, Choice], driver: str
) -> Iterator[Callable[..., sf.CollisionManager]]:
    """Makes managers on the backend under test, for the driver under test."""
    for marker in request.node.iter_markers("needs"):
        backend = choices["narrowphase"].backend
        if marker.args[0] not in backend.capabilities:
            pytest.skip(f"backend {backend.name!r} does not declare the capability {marker.args[0]!r}")
    made = request.node.stash.setdefault(_MANAGERS, [])

    def make(
        plugins: tuple[object, ...] = (), is_validated: bool = True, **options: Any
    ) -> sf.CollisionManager:
        phases: dict[str, Any] = {phase: choice.backend for phase, choice in choices.items()}
        validators = [Validator(phases)] if driver == "replay" and is_validated else []
        options = {"threads": 2} | options
        made.append(sf.CollisionManager(**phases, plugins=[*validators, *plugins], **options))
        return made[-1]

    yield make
    while made:
        made.pop().close()


@pytest.fixture
def manager(new_manager: Callable[..., sf.CollisionManager]) -> sf.CollisionManager:
    return new_manager()


@pytest.fixture
def scene(new_manager: Callable[..., sf.CollisionManager], slop: float, form: str, heading: float) -> Scene:
    return Scene(new_manager, slop, form, heading)


# First, so as to be outside pytest's own wrapper, which turns an expected failure into a skip.
@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if subject := subjects.of(item.path):
        report.user_properties.append(("subject", subject))
        if report.skipped and subject in subjects.REQUIRED:
            reporting.fail_skipped(report, subject)
        if report.failed:
            scene = getattr(item, "funcargs", {}).get("scene")
            if text := reporting.describe(scene, item.stash.get(_MANAGERS, [])):
                report.sections.append(("the scene", text))
    return report


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    return reporting.compare(left, right) if op == "==" else None


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if not _runs_alone(config):
        reporting.write_table(terminalreporter, "conformance by subject")


# First, so as to be outside pytest's own wrapper, which prints the summaries.
@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_sessionfinish(session: pytest.Session) -> Generator[None, Any, Any]:
    result = yield
    terminal = session.config.pluginmanager.get_plugin("terminalreporter")
    if terminal is not None and _runs_alone(session.config):
        names = dict.fromkeys(choice.backend.name for choice in _chosen(session.config).values())
        reporting.write_table(terminal, f"conformance of {'+'.join(names)} by subject")
    return result
