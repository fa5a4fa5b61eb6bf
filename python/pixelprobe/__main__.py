"""The `pixelprobe` command."""

import signal
import sys

from pixelprobe._core import run_program


def main() -> int:
    # Python would note a Ctrl-C and act on it only once the program had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_program(["pixelprobe", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
