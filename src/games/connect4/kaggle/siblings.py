"""The modules that come with an agent: where they are found, and how long they last."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder

from remarks import Remarks

STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep


class Siblings:
    """A last-resort import finder, for late imports from the agent's folder that Kaggle fails."""

    def __init__(self, folder: str, remarks: Remarks) -> None:
        self.folder, self.remarks = folder, remarks
        self.path_at_start = list(sys.path)
        self.dropped_from_path: list[str] = []
        self.lasting = set(sys.modules)
        sys.meta_path.append(self)

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        """As on Kaggle, the folder joins the path, whose last entry is dropped afterwards."""
        self.forget()
        sys.path[:] = [*self.path_at_start, self.folder]
        yield
        self.dropped_from_path = [sys.path.pop()]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, self.dropped_from_path) if path is None else None
        if spec:
            self.remarks.refuse(
                f"import {name}",
                f"it imports {name} inside a function, when its folder has left sys.path. "
                "Import it at the top of the file.",
            )
        return spec

    def forget(self) -> None:
        """Unloads the agent's own packages. One with native code cannot be loaded twice."""
        packages: dict[str, list[str]] = {}
        for name in sys.modules.keys() - self.lasting:
            packages.setdefault(name.partition(".")[0], []).append(name)
        for names in packages.values():
            files = list(filter(None, map(file_of, names)))
            if files and all(map(is_own_source, files)):
                for name in names:
                    del sys.modules[name]
            else:
                self.lasting.update(names)


def file_of(name: str) -> str | None:
    """Reads the module's dictionary, because asking a lazy module for an attribute loads it."""
    try:
        file = object.__getattribute__(sys.modules[name], "__dict__").get("__file__")
    except AttributeError:
        return None
    return file if isinstance(file, str) else None


def is_own_source(file: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))
    is_native = file.endswith(tuple(EXTENSION_SUFFIXES))
    return not (is_installed or is_native or file.startswith(STANDARD_LIBRARY))
