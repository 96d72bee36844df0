"""Shows how training goes: as a bar on a terminal, and else as a line for each tenth."""

from typing import Self

from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from midrib.cli.console import console
from midrib.formats.stored.model_card import RunProgress, TrainingRun
from midrib.models.detectors.runs import TrainingCallbacks


class ConsoleProgress(TrainingCallbacks):
    def __init__(self) -> None:
        columns = BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        text = TextColumn("{task.description}", markup=False)
        self._bar = Bar(text, *columns, console=console, transient=True)
        self._task = self._bar.add_task("Reading", total=1)
        self._tenths = 0

    def __enter__(self) -> Self:
        if console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if console.is_terminal:
            self._bar.stop()

    def on_reading(self, done: int, total: int) -> None:
        self._show("Reading", done / total)

    def on_start(self, run: TrainingRun) -> None:
        settings, progress = run.settings, run.progress
        epochs = f"{settings.epochs} epoch{'' if settings.epochs == 1 else 's'}"
        budget = epochs if settings.epochs else f"{settings.minutes:g} min"
        pictures = f"{run.data.pictures:,} picture{'' if run.data.pictures == 1 else 's'}"
        console.print(f"Training {settings.title} with {pictures}, for {budget}.")
        if progress.steps:
            console.print(f"Resuming from step {progress.steps:,}, at {progress.share:.0%}.")
        self._tenths = int(10 * progress.share)

    def on_step(self, progress: RunProgress) -> None:
        state = f"Step {progress.steps:,}, loss {progress.losses[-1].loss:.4f}"
        self._show(state, progress.share)
        if not console.is_terminal and int(10 * progress.share) > self._tenths:
            self._tenths = int(10 * progress.share)
            console.print(f"{progress.share:4.0%}  {state}")

    def on_scoring(self, done: int, total: int) -> None:
        self._show("Scoring", done / total)

    def _show(self, description: str, share: float) -> None:
        if share < self._bar.tasks[0].completed:
            self._bar.reset(self._task)
        self._bar.update(self._task, description=description, completed=share)
