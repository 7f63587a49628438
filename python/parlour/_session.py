"""What one call of the compiled module runs in."""

import contextlib
import signal
import socket
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from parlour import _native
from parlour._adapters import Adapter
from parlour._console import Console


@dataclass(frozen=True)
class Session:
    adapters: list[Adapter]
    threads: int | None
    console: Console
    cancel: _native.Cancel


@contextlib.contextmanager
def session(adapters: list[Adapter], threads: int | None, console: Console) -> Iterator[Session]:
    cancel = _native.Cancel()
    is_main = threading.current_thread() is threading.main_thread()
    ctrl_c_raises = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        with _watch_ctrl_c(cancel) if adapters and ctrl_c_raises else contextlib.nullcontext():
            yield Session(adapters, threads, console, cancel)
    finally:
        console.clear()


@contextlib.contextmanager
def _watch_ctrl_c(cancel: _native.Cancel) -> Iterator[None]:
    """Sets `cancel` on Ctrl-C, even while this thread is deep in a built-in player's search.

    Python runs a signal's handler only between two of the main thread's instructions, but it
    writes the signal's number to the wakeup socket at once.
    """
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    received = bytearray()

    def watch() -> None:
        while numbers := reader.recv(64):
            received.extend(numbers)
            if signal.SIGINT in numbers:
                cancel.cancel()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    earlier = signal.set_wakeup_fd(writer.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(earlier)
        writer.shutdown(socket.SHUT_WR)
        watcher.join()
        reader.close()
        writer.close()
        # Forward the signals to the previous wakeup socket, which an event loop may be using.
        if earlier != -1 and received:
            with contextlib.suppress(OSError), socket.socket(fileno=socket.dup(earlier)) as loop:
                loop.send(received)
