"""Times commands side by side, in a scratch home with a cleared environment."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Command:
    argv: list[Any]
    cwd: Path | None = None
    stdin: Path = Path(os.devnull)
    status: int | None = 0  # any other ends the benchmark, since a run that fails fast is no measurement
    env: dict[str, str] = field(default_factory=dict)


class Cost(NamedTuple):
    """Medians over the runs, but for memory, which is the most that any run took."""

    wall_ms: float
    cpu_ms: float
    peak_mb: float


def total(costs: list[Cost]) -> Cost:
    """Of commands that run one after another."""
    return Cost(sum(cost.wall_ms for cost in costs), sum(cost.cpu_ms for cost in costs),
                max(cost.peak_mb for cost in costs))


@dataclass
class Bench:
    build: Path
    home: Path

    @property
    def tama(self) -> Path:
        return self.build / "bin/tama"

    def environment(self, command: Command) -> dict[str, str]:
        return {"HOME": str(self.home), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", **command.env}

    def output(self, command: Command) -> str:
        with command.stdin.open("rb") as stdin:
            done = subprocess.run(command.argv, cwd=command.cwd or self.home, env=self.environment(command),
                                  stdin=stdin, capture_output=True, text=True, errors="replace")
        if done.returncode < 0 or command.status not in (None, done.returncode):
            sys.exit(f"bench: {command.argv} exited {done.returncode}, not {command.status}: {done.stderr[:2000]}")
        return done.stdout

    def scan(self, *args: Any, **how: Any) -> Command:
        return Command([self.tama, "scan", "--format", "json", *args], **how)

    def report(self, scan: Command) -> Any:
        return json.loads(self.output(scan))

    def time(self, command: Command, count: int) -> list[list[int]]:
        timed = Command([self.build / "bench/stopwatch", command.stdin, str(count), *command.argv],
                        cwd=command.cwd, env=command.env)
        runs = [[int(number) for number in line.split()] for line in self.output(timed).splitlines()]
        if command.status is not None and any(run[3] != command.status for run in runs):
            sys.exit(f"bench: {command.argv} did not always exit {command.status}")
        return runs

    def compare(self, *commands: Command, rounds: int, batch: int = 1) -> list[Cost]:
        """After one run to warm the caches, the commands take turns, so that load falls on all alike."""
        samples: list[list[list[int]]] = [[] for _ in commands]
        for command in commands:
            self.output(command)
        for _ in range(rounds):
            for command, runs in zip(commands, samples):
                runs += self.time(command, batch)
        return [Cost(median(run[0] for run in runs) / 1e6, median(run[1] for run in runs) / 1e3,
                     max(run[2] for run in runs) * 1024 / 1e6) for runs in samples]


def show(label: str, figure: str, detail: str = "") -> None:
    print(f"  {label:<52}{figure:>10}   {detail}".rstrip(), flush=True)


def show_ratio(label: str, ours: Cost, theirs: Cost, goal: float | None = None) -> None:
    ratio = ours.wall_ms / theirs.wall_ms
    verdict = "" if goal is None else f"; goal {goal}x {'met' if ratio <= goal else 'MISSED'}"
    times = f"{ours.wall_ms:.2f} ms against {theirs.wall_ms:.2f}; CPU {ours.cpu_ms:.2f} against {theirs.cpu_ms:.2f}"
    show(label, f"{ratio:.2f}x", times + verdict)


def show_memory(label: str, cost: Cost, goal: int | None = None) -> None:
    verdict = "" if goal is None else f"goal {goal} MB {'met' if cost.peak_mb < goal else 'MISSED'}"
    show(label, f"{cost.peak_mb:.1f} MB", verdict)
