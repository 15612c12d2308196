"""Decide whether a narrowphase is given scaled meshes as such, or baked copies of them."""

import pluggy

from surefoot._plugins.pointers import depth
from surefoot.backend import Backend


def takes_scaled_shapes(plugins: pluggy.PluginManager, backend: Backend) -> bool:
    """Whether everything that hears of shapes through `add_shapes` would hear of scaled ones too.

    A wrapper without `add_scaled_shapes` would not, nor would a subclass that replaced `add_shapes` and only
    inherited the other.
    """
    scaling = {id(each.plugin): _depth_of(each) for each in plugins.hook.add_scaled_shapes.get_hookimpls()}
    return backend.api_version >= 2 and all(
        id(each.plugin) in scaling and scaling[id(each.plugin)] <= _depth_of(each)
        for each in plugins.hook.add_shapes.get_hookimpls()
    )


def _depth_of(implementation: pluggy.HookImpl) -> int:
    return depth(implementation.plugin, getattr(implementation.function, "__name__", ""))
