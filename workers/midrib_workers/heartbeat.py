"""Lets a worker process show its supervisor that it still runs jobs, or looks for them."""

import time

from midrib.processes import SPAWN

_STARTING_SECONDS = 120  # a first start compiles the kernels before it looks for a job

_of_this_process: "Heartbeat | None" = None


class Heartbeat:
    """The time of a process's last sign of life, in memory that it shares with its supervisor."""

    def __init__(self) -> None:
        self.time = SPAWN.RawValue("d", time.monotonic() + _STARTING_SECONDS)

    def silent_seconds(self) -> float:
        return float(time.monotonic() - self.time.value)


def adopt(heartbeat: Heartbeat) -> None:
    global _of_this_process
    _of_this_process = heartbeat


def beat() -> None:
    if _of_this_process:
        _of_this_process.time.value = time.monotonic()
