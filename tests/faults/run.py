"""One run of the worker, and what was done to it."""
from dataclasses import dataclass, field
from pathlib import Path

from account import Account
from sandbox import Process


@dataclass
class Run:
    name: str  # earlier, main or rival
    account: Account
    programs: Path
    threads: int
    passes: int
    shape: str
    status: int
    ranks: int
    absent_rank: int | None = None  # it is never started
    prefix: list[str] = field(default_factory=list)  # a command that sets limits
    processes: list[Process] = field(default_factory=list)
    killed: set[str] = field(default_factory=set)  # the roles of those that got a fatal signal
    is_starved: bool = False  # of room, descriptors or memory

    def __str__(self) -> str:
        absent = "" if self.absent_rank is None else f" without rank {self.absent_rank}"
        return f"{self.name}: {self.ranks} x {' '.join(self.command('worker')[3:])}{absent}"

    def command(self, program: str) -> list[str]:
        return [str(word) for word in (self.programs / program, self.name, self.account.path,
                                       self.threads, self.passes, self.shape, self.status)]

    @property
    def stdout(self) -> str:
        return "".join(process.stdout for process in self.processes)

    @property
    def stderr(self) -> str:
        return "".join(process.stderr for process in self.processes)

    def output(self, suffix: str) -> Path:
        """A run replaces the earlier one's file. A rival has its own."""
        return Path(("rival" if self.name == "rival" else "out") + suffix)
