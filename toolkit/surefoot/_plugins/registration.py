"""Register objects with pluggy, and catch the mistakes that it would pass over in silence."""

import inspect

import pluggy

from surefoot._errors import BackendError, suggest
from surefoot._plugins.discovery import describe
from surefoot.backend import BroadphaseHooks, NarrowphaseHooks

HOOKS = {
    phase: [name for name in vars(specification) if not name.startswith("_")]
    for phase, specification in (("broadphase", BroadphaseHooks), ("narrowphase", NarrowphaseHooks))
}
ALL_HOOKS = HOOKS["broadphase"] + HOOKS["narrowphase"]


def new_plugin_manager() -> pluggy.PluginManager:
    plugins = pluggy.PluginManager("surefoot")
    plugins.add_hookspecs(BroadphaseHooks)
    plugins.add_hookspecs(NarrowphaseHooks)
    return plugins


def register(
    plugins: pluggy.PluginManager, plugin: object, who: str, allowed: list[str], needed: list[str]
) -> None:
    try:
        plugins.register(plugin)
    except (pluggy.PluginValidationError, ValueError, TypeError) as error:
        raise BackendError(f"{who} cannot be registered: {' '.join(describe(error).split())}") from error
    hooks = {caller.name: caller for caller in plugins.get_hookcallers(plugin) or []}
    if not hooks and not needed:
        raise BackendError(f"{who} has no method marked with surefoot.backend.hookimpl")
    for name, caller in hooks.items():
        if name not in allowed:
            raise BackendError(
                f"{who} has the hook {name!r}, which is not one of its hooks.{suggest(name, allowed)}"
            )
        for implementation in caller.get_hookimpls():
            parameters = inspect.signature(implementation.function).parameters.values()
            if implementation.plugin is plugin and any(p.default is not p.empty for p in parameters):
                raise BackendError(f"{who}: the hook {name!r} must not give its arguments defaults")
    for name in needed:
        if name not in hooks:
            hint = " Mark the method with @hookimpl." if hasattr(plugin, name) else ""
            raise BackendError(f"{who} lacks the hook {name!r}.{hint}")
