"""Commands that are only parsed, or are killed part of the way through."""

import os
import subprocess
import sys
from contextlib import contextmanager

import click

from textseg_core.cli import textseg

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


def parse_command(name, *arguments):
    """The context in which a subcommand would run.

    It needs the group's settings, because click keeps the help flags that it first sees.
    """
    group = click.Context(textseg, **textseg.context_settings)
    return textseg.get_command(group, name).make_context(name, [*arguments], group)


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
