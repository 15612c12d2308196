"""Collect the function pointers of a manager's backends, where they may stand in for the hooks."""

from collections.abc import Mapping

import pluggy

from surefoot._errors import BackendError
from surefoot._plugins.discovery import describe
from surefoot.backend import Backend, FunctionPointer

NAMES = {
    "broadphase": ("set_boxes", "find_in_boxes"),
    "narrowphase": ("set_bodies", "contacts", "sweep", "raycast"),
}


def collect(
    plugins: pluggy.PluginManager, backends: Mapping[str, Backend], objects: Mapping[str, object]
) -> dict[str, FunctionPointer] | None:
    """All six by name, or `None` unless both phases offer theirs and nothing stands between them and the core."""
    if not all(_may_bypass_hooks(plugins, backends[phase], objects[phase], phase) for phase in NAMES):
        return None
    found: dict[str, FunctionPointer] = {}
    for phase, names in NAMES.items():
        who = f"backend {backends[phase].name!r}, hook 'function_pointers'"
        others = [made for made in objects.values() if made is not objects[phase]]
        try:
            answers = plugins.subset_hook_caller("function_pointers", others)()
        except Exception as error:
            raise BackendError(f"{who}: {describe(error)}") from error
        if not answers:
            return None
        for name in names:
            pointer = answers[0].get(name) if isinstance(answers[0], Mapping) else None
            if not _is_pointer(pointer):
                raise BackendError(
                    f"{who}: its {phase} must map {name!r} to a FunctionPointer of two addresses, not {pointer!r}"
                )
            found[name] = FunctionPointer(*pointer)  # type: ignore[misc]
    return found


def _is_pointer(pointer: object) -> bool:
    return (
        isinstance(pointer, FunctionPointer)
        and all(isinstance(address, int) and 0 <= address < 2**63 for address in pointer)
        and pointer.function != 0
    )


def _may_bypass_hooks(plugins: pluggy.PluginManager, backend: Backend, made: object, phase: str) -> bool:
    """Whether an object offers pointers, and they speak for the hooks that would otherwise be called.

    They do not if a hook is wrapped, or if a subclass has replaced a hook and only inherited the pointers.
    """
    offers = [each for each in plugins.hook.function_pointers.get_hookimpls() if each.plugin is made]
    if backend.api_version < 2 or not offers:
        return False
    offered_at = depth(made, offers[0].function.__name__)
    for name in NAMES[phase]:
        implementations = getattr(plugins.hook, name).get_hookimpls()
        if len(implementations) != 1 or depth(made, name) < offered_at:
            return False
    return True


def depth(made: object, attribute: str) -> int:
    """How far up an object's classes an attribute is defined: 0 on the object itself."""
    holders = (made, *type(made).__mro__)
    return next((k for k, holder in enumerate(holders) if attribute in getattr(holder, "__dict__", ())), 0)
