"""The same as `textseg train`."""

import sys

from textseg_core.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
