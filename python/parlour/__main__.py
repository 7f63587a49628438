"""The `parlour` command."""

import os
import signal
import sys
import sysconfig

from parlour import _native


def main() -> int:
    """Runs the command line, and gives its exit status."""
    # The command handles Ctrl-C itself, unless whoever started it has had it ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Slurm's jobs run the command again by this path.
    installed = os.path.join(sysconfig.get_path("scripts"), "parlour")
    program = installed if __name__ == "__main__" else os.path.abspath(sys.argv[0])
    return _native.main(program, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
