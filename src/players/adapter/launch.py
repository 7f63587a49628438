"""Runs an adapter. The arguments are its settings, then the name and source of each module."""

import sys

# No file in the current folder may hide a standard module.
sys.path = [*filter(None, sys.path)]


def launch(settings: str, names: list[str], sources: list[str]) -> None:
    from types import ModuleType

    del sys.argv[1:]
    for name, source in zip(names, sources):
        # Also register it under a permanent name, by which pickle finds its classes.
        lasting = f"parlour_{name.rpartition('.')[2]}"
        sys.modules[name] = sys.modules[lasting] = ModuleType(lasting)
        exec(compile(source, f"<{name}>", "exec"), vars(sys.modules[name]))
    # Unregister the short names, which the agent's own modules may need.
    modules = [sys.modules.pop(name) for name in names]
    modules[-1].main(modules[names.index("wire")].loads(settings))


launch(sys.argv[1], sys.argv[2::2], sys.argv[3::2])
