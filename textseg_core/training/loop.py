"""The training loop. The output folder is the best checkpoint so far, plus `run/` to resume."""

import math
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import msgspec
import torch
from tqdm import tqdm

from textseg_core.corpus_io.splits import Corpus
from textseg_core.errors import InputError
from textseg_core.models import checkpoints
from textseg_core.models.cards import Card, Scores, Source
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.training.config import RunConfig, Schedule
from textseg_core.training.distributed import ProcessGroup
from textseg_core.training.state import STATE, open_run, restore_state, save_state
from textseg_core.training.task import Setup, Task

SECONDS_BETWEEN_SAVES = 60
STARTING_LOSS_BATCHES = 8
# Raising one of these lets a finished run go on.
_BUDGETS = ("epochs", "minutes", "patience")


class Trainer:
    """Trains a task into the folder `out`, or resumes the run that it holds.

    With `start`, training goes on from that checkpoint's weights. `command` is for the card.
    """

    def __init__(
        self,
        make_task: Callable[[Setup], Task[Any]],
        config: RunConfig,
        corpora: Sequence[Corpus],
        out: Path,
        *,
        device: str = "cpu",
        start: Checkpoint | None = None,
        command: str = "",
        processes: ProcessGroup | None = None,
    ) -> None:
        self.processes = processes or ProcessGroup()
        self.config, self.schedule, self.out = config, config.training, out
        self.progress = open_run(out, config, start)
        if self.progress.started_from:
            start = Checkpoint.open(self.progress.started_from, config.task)
        self.device = _usable_device(device)
        setup = Setup(config, corpora, (out / STATE).parent, self.device, start)

        torch.manual_seed(self.schedule.seed)
        self.task = make_task(setup)
        words = self.task.vocabulary.words if self.task.vocabulary else []
        fingerprint = " ".join(filter(None, (corpus.fingerprint for corpus in corpora)))
        checksum = zlib.crc32("\n".join([fingerprint, *words]).encode())
        if self.progress.data_checksum not in (None, checksum):
            raise InputError(f"{out} holds a run on other data. Choose another --out.")
        self.progress.data_checksum = checksum
        self._take_up_config()
        self._blank_card = _open_card(config, corpora, start, command)
        self.network = self.task.network.to(self.device)
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), weight_decay=self.schedule.weight_decay, fused=True
        )
        if (out / STATE).exists():
            restore_state(out / STATE, self.network, self.optimizer)
        self._save_state()

    def run(self, should_pause: Callable[[], bool] = lambda: False) -> bool:
        """Train until the epochs, the time budget or the patience run out. False if paused."""
        progress = self.progress
        if progress.started_from and not (progress.curves or progress.step):
            self._score_start()
        # Denormals build up in Adam's moments for rare words, and slow a CPU down.
        torch.set_flush_denormal(True)
        try:
            while not self._finished():
                if not self._train_epoch(should_pause):
                    self._save_state()
                    return False
            return True
        finally:
            torch.set_flush_denormal(False)

    def before_and_after(self) -> tuple[Scores, Scores] | None:
        """The curves' rows for the starting checkpoint, if there is one, and for the best."""
        curves = self.progress.curves
        if len(curves) == self.progress.epoch:
            return None
        return curves[0], curves[-1 - self._epochs_since_best()]

    @property
    def kept_the_start(self) -> bool:
        """Whether the checkpoint still has the starting weights, as no epoch has beaten them."""
        rows = self.before_and_after()
        return rows is not None and rows[0] is rows[1]

    def _take_up_config(self) -> None:
        """A run takes a changed `[training]` table, unless it is finished and could not use it."""
        old, new = self.progress.config, self.config
        changed = [
            key
            for key, value in msgspec.structs.asdict(old.training).items()
            if key not in _BUDGETS and value != getattr(new.training, key)
        ]
        if changed and self._finished():
            raise InputError(
                f"{self.out} holds a finished run with another `{changed[0]}`. Choose another "
                "--out; to go on from its weights, give it as --init."
            )
        self.progress.config = new

    def _score_start(self) -> None:
        """Record the starting weights as epoch 0, so that only better ones can replace them."""
        random = Random(self.schedule.seed)
        batches = self.task.batches(self.schedule.batch_size, random)
        sample = random.sample(batches, min(STARTING_LOSS_BATCHES, len(batches)))
        self.network.train()
        torch.manual_seed(self.schedule.seed)
        with torch.no_grad():
            loss = fmean(self._loss(batch).item() for batch in sample)
        self._record(0, loss, self.processes.broadcast(self._validate))

    def _train_epoch(self, should_pause: Callable[[], bool]) -> bool:
        progress = self.progress
        random = Random(f"{self.schedule.seed}/{progress.epoch}")
        batches = self.task.batches(self.schedule.batch_size, random)
        self.network.train()
        self._clock = saved = time.monotonic()
        size = max(self.schedule.batches_a_step, self.processes.world_size)
        with tqdm(
            desc=f"epoch {progress.epoch + 1}",
            total=len(batches),
            initial=progress.step,
            mininterval=1,
            disable=not self.processes.is_main,
        ) as bar:
            for first in range(progress.step, len(batches), size):
                if self.processes.sum(should_pause()):
                    return False
                some = batches[first : first + size]
                self._train_step(some, progress.epoch + (first + len(some) / 2) / len(batches))
                bar.set_postfix(loss=f"{fmean(progress.losses[-50:]):.3f}", refresh=False)
                bar.update(len(some))
                if self._time_used() >= 1:
                    break
                if self._clock - saved >= SECONDS_BETWEEN_SAVES:
                    self._save_state()
                    saved = self._clock
        self._end_epoch(progress.epoch + progress.step / len(batches))
        return True

    def _train_step(self, batches: Sequence[object], epochs_done: float) -> None:
        """One update, from the mean of these batches' gradients. The processes share them out."""
        progress, schedule, processes = self.progress, self.schedule, self.processes
        done = max(epochs_done / schedule.epochs, self._time_used())
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate(schedule, done)
        self.optimizer.zero_grad()
        total = 0.0
        for number, batch in [*enumerate(batches, progress.step)][
            processes.rank :: processes.world_size
        ]:
            # Seeding every batch makes its dropout the same after a resume, and in any process.
            torch.manual_seed(Random(f"{schedule.seed}/{progress.epoch}/{number}").getrandbits(63))
            loss = self._loss(batch) / len(batches)
            torch.autograd.backward(loss)
            total += loss.item()
        if not math.isfinite(total := processes.sum(total)):
            raise InputError("The loss is no longer finite. Lower training.learning_rate.")
        processes.sum_gradients(self.network.parameters())
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), schedule.gradient_clip)
        self.optimizer.step()
        progress.losses.append(total)
        progress.step += len(batches)
        self._count_time()

    def _loss(self, batch: object) -> torch.Tensor:
        reduced = self.schedule.precision == "bfloat16"
        with torch.autocast(self.device.type, torch.bfloat16, reduced):
            return self.task.loss(batch)

    def _validate(self) -> Scores:
        self.network.eval()
        torch.manual_seed(self.schedule.seed)
        with torch.no_grad():
            return self.task.validate()

    def _end_epoch(self, epochs_done: float) -> None:
        progress = self.progress
        loss, scores = fmean(progress.losses), self.processes.broadcast(self._validate)
        self._count_time()
        progress.epoch, progress.step, progress.losses = progress.epoch + 1, 0, []
        self._record(epochs_done, loss, scores)

    def _record(self, epochs_done: float, train_loss: float, scores: Scores) -> None:
        row = {"epoch": epochs_done, "minutes": self.progress.seconds / 60}
        row |= {"train_loss": train_loss, **scores}
        self.progress.curves.append({name: round(value, 4) for name, value in row.items()})
        if not self.processes.is_main:
            return
        tqdm.write(describe(row))

        if self._epochs_since_best() == 0:
            model = msgspec.to_builtins(self.task.settings)
            run, version = self.config, checkpoints.FORMAT_VERSION
            config = checkpoints.Config(version, run.name, run.task, model, run.architecture)
            checkpoints.save_checkpoint(
                self.out, config, self.network, self.task.vocabulary, self._card()
            )
        else:
            checkpoints.save_card(self.out, self._card())
        self._save_state()

    def _finished(self) -> bool:
        if self.progress.step or not self.progress.epoch:
            return False
        return (
            self.progress.epoch >= self.schedule.epochs
            or self._time_used() >= 1
            or self._epochs_since_best() >= self.schedule.patience
        )

    def _epochs_since_best(self) -> int:
        scores = [row[self.task.monitor] for row in self.progress.curves]
        return len(scores) - 1 - scores.index(min(scores))

    def _time_used(self) -> float:
        minutes = self.schedule.minutes
        return self.progress.seconds / 60 / minutes if minutes else 0.0

    def _count_time(self) -> None:
        before, self._clock = self._clock, time.monotonic()
        seconds = self.processes.broadcast(lambda: self._clock - before)
        self.progress.seconds += seconds
        self.progress.core_seconds += seconds * torch.get_num_threads() * self.processes.world_size

    def _card(self) -> Card:
        return msgspec.structs.replace(
            self._blank_card,
            hours=round(self.progress.seconds / 3600, 3),
            core_hours=round(self.progress.core_seconds / 3600, 3),
            # Epoch 0 alone is a single point, and no curve.
            curves=self.progress.curves if self.progress.epoch else [],
        )

    def _save_state(self) -> None:
        if self.processes.is_main:
            save_state(self.out / STATE, self.progress, self.network, self.optimizer)


def describe(row: Scores) -> str:
    """A row of the curves, on one line."""
    return "  ".join(f"{name} {value:.4g}" for name, value in row.items())


def learning_rate(schedule: Schedule, done: float) -> float:
    """Linear warm-up, then linear decay to zero as the share of the run that is `done` nears 1."""
    if done < schedule.warmup:
        return schedule.learning_rate * done / schedule.warmup
    return schedule.learning_rate * max(0.0, 1 - done)


def _open_card(
    config: RunConfig, corpora: Sequence[Corpus], start: Checkpoint | None, command: str
) -> Card:
    """A card that credits the corpora that are read, which may not be the config's."""
    credited = {source.name: source for source in config.data}
    names = (corpus.name for corpus in corpora)
    card = Card(config.description, [credited.get(n, Source(n)) for n in names], command)
    return card.after(start.card(), start.folder.name) if start else card


def _usable_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"The device {name!r} cannot be used: {reason}") from None
