"""Commands that are killed part of the way through."""

import os
import subprocess
import sys
from contextlib import contextmanager

_SCRIPT = """
import sys
from unittest.mock import patch
from textseg_core.cli import main

def wait(*_):
    print("waiting", flush=True)
    sys.stdin.read()

with patch(sys.argv[1], wait):
    main(sys.argv[2:])
"""


@contextmanager
def stopped_in(function, arguments, **environment):
    """Run `textseg` until it calls the function, and on leaving kill it with no chance to tidy."""
    with subprocess.Popen(
        [sys.executable, "-c", _SCRIPT, function, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    ) as process:
        try:
            assert "waiting\n" in process.stdout
            yield
        finally:
            process.kill()
