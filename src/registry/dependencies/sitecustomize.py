"""Reports the files that a Python bot opens. Python runs this first, from `PYTHONPATH`.

Each report is a letter, an absolute path and a zero byte, appended to `opened` beside this file.
The letter is `r` for reading, `w` for writing, and `u` for an opening that allows both.
"""

from __future__ import annotations

import contextlib
import os
import sys

HERE = os.path.dirname(__file__)
SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")
NOT_THE_BOTS = (HERE, os.path.dirname(os.__file__) + os.sep, *SYSTEM)
reported: set[tuple[bytes, str]] = set()


def audit(event: str, arguments: tuple[object, ...]) -> None:
    if event == "open":
        flags = arguments[2] if isinstance(arguments[2], int) else 0
        writes = flags & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_EXCL)
        report(b"w" if writes else b"u" if flags & os.O_RDWR else b"r", arguments[0])
    elif event == "sqlite3.connect":
        report(b"u", arguments[0])
    elif event in {"os.rename", "import"}:
        # The second argument is the new name of a file, or the file of a native module.
        report(b"w" if event == "os.rename" else b"r", arguments[1])
    elif event == "ctypes.dlopen":
        report(b"r", arguments[0])


def report(access: bytes, file: object) -> None:
    if not isinstance(file, (str, bytes, os.PathLike)):
        return
    with contextlib.suppress(OSError, ValueError):
        path = os.path.abspath(os.fsdecode(file))
        folder, name = os.path.split(path)
        if os.path.basename(folder) == "__pycache__":
            if access == b"w" or not name.endswith(".pyc"):
                return
            path = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
        is_installed = "site-packages" in path or "dist-packages" in path
        if is_installed or path.startswith(NOT_THE_BOTS) or (access, path) in reported:
            return
        reported.add((access, path))
        with open(os.path.join(HERE, "opened"), "ab", buffering=0) as reports:
            reports.write(access + os.fsencode(path) + b"\0")


def run_the_hidden_sitecustomize() -> None:
    """Gives the system's or the user's own module of this name its turn."""
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


run_the_hidden_sitecustomize()
sys.addaudithook(audit)
