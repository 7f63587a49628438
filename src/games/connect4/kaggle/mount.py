"""Shows a submission's folder at the path that it has on Kaggle, with no need for root.

Paths that the code spells out are rewritten when it is compiled, which also serves native
libraries and child processes. Paths that it puts together are translated as Python opens them.
"""

from __future__ import annotations

import builtins
import io
import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any, Callable

ROOT = "/kaggle_simulations"
AGENT = ROOT + "/agent"
TAKE_A_PATH = {
    builtins: ["open"],
    io: ["open", "open_code"],
    os: ["access", "chdir", "chmod", "listdir", "lstat", "mkdir", "open", "scandir", "stat"],
}


class Mount:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def install(self) -> None:
        for module, names in TAKE_A_PATH.items():
            for name in names:
                setattr(module, name, Translating(getattr(module, name), self.translate))
        sys.path_hooks[:] = [Translating(hook, self.translate) for hook in sys.path_hooks]
        get_code = SourceFileLoader.get_code

        def get_rewritten_code(loader: SourceFileLoader, name: str) -> Any:
            code = get_code(loader, name)
            return self.rewrite(code) if loader.path.startswith(self.folder) else code

        SourceFileLoader.get_code = get_rewritten_code  # type: ignore[assignment, method-assign]

    def translate(self, path: Any) -> Any:
        if not isinstance(path, (str, os.PathLike)):
            return path
        text = os.fsdecode(path)
        if text.rstrip("/") in (ROOT, AGENT):
            return self.folder
        return self.folder + text.removeprefix(AGENT) if text.startswith(AGENT + "/") else path

    def rewrite(self, constant: Any) -> Any:
        """`constant`, which may be compiled code, with the folder in place of Kaggle's."""
        if isinstance(constant, CodeType):
            return constant.replace(co_consts=self.rewrite(constant.co_consts))
        if isinstance(constant, tuple):
            return tuple(map(self.rewrite, constant))
        if isinstance(constant, str):
            return constant.replace(AGENT, self.folder)
        return constant


class Translating:
    """A function with its first argument translated. Like a built-in, it never becomes a method."""

    def __init__(self, function: Callable[..., Any], translate: Callable[[Any], Any]) -> None:
        self.function, self.translate = function, translate

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*map(self.translate, arguments[:1]), *arguments[1:], **keywords)

    # `os.supports_fd` and its like are sets of the original functions.
    def __hash__(self) -> int:
        return hash(self.function)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.function

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "function"), name)
