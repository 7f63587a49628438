"""Loads an agent afresh for each game, as `kaggle_environments.agent` does, but more leniently."""

from __future__ import annotations

import importlib.util
import runpy
import sys
from pathlib import Path
from types import CodeType
from typing import Any, Callable, TypeVar

from calling import Agent
from mount import Mount
from remarks import Remarks
from siblings import Siblings

T = TypeVar("T")


class AgentFile:
    def __init__(self, path: Path, function: str | None, remarks: Remarks) -> None:
        self.path, self.function, self.remarks = str(path), function, remarks
        self.code = compiled(path, remarks)
        if path.name == "main.py":
            mount = Mount(str(path.parent))
            mount.install()
            self.code = mount.rewrite(self.code)
        self.siblings = Siblings(str(path.parent), remarks)
        self.namespace: dict[str, Any] = {}

    def load(self) -> Agent:
        # A check leaves `__file__` out, as Kaggle does, to learn whether the agent needs it.
        self.namespace = {} if self.remarks.are_wanted else {"__file__": self.path}
        self.attempt(self.execute)
        try:
            return Agent(self.namespace, self.function, self.remarks)
        except LookupError as fault:
            sys.exit(f"{self.path} {fault}")

    def execute(self) -> None:
        self.namespace = {key: it for key, it in self.namespace.items() if key == "__file__"}
        with self.siblings.loading():
            exec(self.code, self.namespace)

    def attempt(self, action: Callable[[], T]) -> T:
        """Runs some of the agent's code, and runs it again if all that it lacked was `__file__`."""
        try:
            return action()
        except NameError as error:
            if "'__file__'" not in str(error) or "__file__" in self.namespace:
                raise
        self.remarks.refuse(
            "__file__",
            "it uses __file__, which Kaggle does not define. "
            "A submission's files are in /kaggle_simulations/agent/.",
        )
        self.namespace["__file__"] = self.path
        return action()


class Baseline:
    """One of the agents that come with the user's `kaggle-environments`."""

    def __init__(self, name: str) -> None:
        package = importlib.util.find_spec("kaggle_environments")
        if package is None or package.origin is None:
            sys.exit(
                f"kaggle:{name} is part of kaggle-environments, which {sys.executable} lacks; "
                "install it with 'python3 -m pip install --no-deps kaggle-environments'"
            )
        # Importing the package would load every other game too, and all that those need.
        self.path = str(Path(package.origin).parent / "envs" / "connectx" / "connectx.py")
        self.agent = Agent({name: runpy.run_path(self.path)["agents"][name]}, name, Remarks(None))

    def load(self) -> Agent:
        return self.agent

    def attempt(self, action: Callable[[], T]) -> T:
        return action()


def compiled(path: Path, remarks: Remarks) -> CodeType:
    """Kaggle reads plain UTF-8. A file that needs a BOM or a `coding` line gets a remark."""
    source = path.read_bytes()
    try:
        return compile(source.decode(), str(path), "exec", dont_inherit=True)
    except (SyntaxError, UnicodeDecodeError):
        pass
    code = compile(source, str(path), "exec", dont_inherit=True)
    has_mark = source.startswith("\ufeff".encode())
    fault = "begins with a byte order mark" if has_mark else "is not in UTF-8"
    remarks.refuse("encoding", f"{path.name} {fault}. Save it as plain UTF-8.")
    return code
