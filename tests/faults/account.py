"""What programs/worker.c has done, in its own words."""
import mmap
import struct
from pathlib import Path
from typing import NamedTuple

HEAD = struct.Struct("qq")
LINE = struct.Struct("6q")
LINES = 100
OTHER, STARTED, CONTINUED = range(3)


class Line(NamedTuple):
    """One thread's."""
    pid: int
    rank: int
    kind: int
    begun: int
    finished: int
    ended: int


class Account:
    def __init__(self, path: Path) -> None:
        self.path = path
        with open(path, "w+b") as file:
            file.truncate(HEAD.size + LINES * LINE.size)
            self.memory = mmap.mmap(file.fileno(), 0)

    def hold_at(self, passes: int) -> None:
        """Makes each thread wait after that many passes; 0 lets them go on."""
        memoryview(self.memory).cast("q")[1] = passes

    def lines(self) -> list[Line]:
        used = HEAD.unpack_from(self.memory)[0]
        return [Line(*LINE.unpack_from(self.memory, HEAD.size + i * LINE.size))
                for i in range(used)]

    def furthest(self) -> int:
        return max((line.finished for line in self.lines()), default=0)

    def started(self) -> list[int]:
        """The first line of each rank or repeat."""
        return [i for i, line in enumerate(self.lines()) if line.kind == STARTED]

    def ended(self) -> int:
        """How many ranks or repeats have reached their end."""
        return sum(line.ended for line in self.lines())
