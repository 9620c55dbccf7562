"""`textseg fetch`."""

import click

from textseg_core.models import hub
from textseg_core.models.checkpoints import Checkpoint, shipped_names


@click.command("fetch")
@click.argument("models", nargs=-1, metavar="[MODEL]...")
def command(models: tuple[str, ...]) -> None:
    """Download what the models need, so that they work offline.

    MODEL is a name or a checkpoint folder. The default is every shipped model.
    """
    for checkpoint in [Checkpoint.open(model) for model in models or shipped_names()]:
        name, base = checkpoint.config.name, checkpoint.base
        if base:
            print(f"{name}: {base.name} is in {hub.fetch(base)}")
        else:
            print(f"{name}: needs no download")
