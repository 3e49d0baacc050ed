"""What can befall a run, and when."""
import os
import resource
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from account import OTHER
from modes import MPIRUN, Mode
from run import Run
from sandbox import SHARED_MEMORY, Sandbox

MOMENTS = ("before", "start", "middle", "end")
KINDS = {"kill": 8, "terminate": 3, "stop": 2, "priority": 1, "descriptors": 2, "memory": 2,
         "file size": 2, "full disk": 3, "rival": 3}
LIMITS = {"descriptors": (resource.RLIMIT_NOFILE, "--nofile"),
          "memory": (resource.RLIMIT_AS, "--as"),
          "file size": (resource.RLIMIT_FSIZE, "--fsize")}
LEAST_MEMORY = 2 << 20
ROLES = {"tau_writer": "writer", "tau_collector": "collector", "tau_trace2json": "converter",
         "likwid-perfctr": "tool", "likwid-mpirun": "tool"}


@dataclass
class Fault:
    kind: str
    victim: str  # a role, "any" or "all"
    moment: str
    delay: float  # seconds after that moment
    share: float  # from 0 to 1: how severe it is, and which of several processes it hits

    def __str__(self) -> str:
        return f"{self.kind} ({self.victim}, {self.share:.2f}) {1000 * self.delay:.1f} ms " \
            f"after {self.moment}"


def choose(random: Random, mode: Mode) -> Fault:
    [kind] = random.choices(list(KINDS), list(KINDS.values()))
    victim = random.choice(("program", "program", "any", "all", *mode.helpers, *mode.helpers))
    moment = random.choice(MOMENTS if kind in (*LIMITS, "full disk") else MOMENTS[1:])
    longest = 0.02 if moment == "start" else 0.004
    return Fault(kind, victim, moment, longest * random.random() ** 2, random.random())


def roles(box: Sandbox, mode: Mode, run: Run) -> dict[int, str]:
    """A process that has not yet said what it is counts as a "child"."""
    found = {pid: ROLES.get(name, "child") for pid, name in box.processes().items()}
    known = {line.pid: "program" for line in run.account.lines() if line.kind != OTHER}
    for process in run.processes:
        is_launcher = process.command[len(run.prefix)].endswith(("mpirun", "mpirun.openmpi"))
        known[process.pid] = "launcher" if is_launcher else "tool" if mode.has_tool else "program"
    return {pid: known.get(pid, role) for pid, role in found.items()}


def victims(fault: Fault, box: Sandbox, mode: Mode, run: Run) -> dict[int, str]:
    """Waits until there is one, or until the run is over."""
    found: dict[int, str] = {}

    def look() -> bool:
        found.update((pid, role) for pid, role in roles(box, mode, run).items()
                     if fault.victim in (role, "any", "all"))
        return bool(found)

    if fault.victim in ("writer", "converter"):
        box.wait_until(look)
        time.sleep(fault.delay)
    else:
        time.sleep(fault.delay)
        box.wait_until(look)
    if fault.victim == "all" or not found:
        return found
    pid = sorted(found)[int(fault.share * 1000) % len(found)]
    return {pid: found[pid]}


def limit(fault: Fault, pid: int | None) -> int:
    if fault.kind == "descriptors":
        return 3 + int(12 * fault.share)
    if fault.kind == "file size":
        return int(2 ** (22 * fault.share)) - 1
    if pid is None:
        return int(2 ** (24 + 4 * fault.share))
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[0])
    # In the middle of exec() a process has next to nothing, and with that the kernel would kill it.
    return max(pages * resource.getpagesize(), LEAST_MEMORY) + int(2 ** (18 + 6 * fault.share))


def fill_disk(fault: Fault, box: Sandbox, run: Run) -> None:
    folder = SHARED_MEMORY if fault.victim == "tool" else box.disk
    box.fill(folder, int(2 ** (20 * fault.share)) // 4096 * 4096)
    run.is_starved = True


def prepare(fault: Fault, box: Sandbox, run: Run) -> None:
    """For a fault that is there before the run starts."""
    if fault.kind == "full disk":
        fill_disk(fault, box, run)
    else:
        run.prefix = ["prlimit", f"{LIMITS[fault.kind][1]}={limit(fault, None)}"]
        run.is_starved = True


def hit(fault: Fault, pid: int, role: str, run: Run) -> None:
    if fault.kind in LIMITS:
        # An earlier fault may have set a lower limit, which cannot be raised.
        with suppress(PermissionError):
            resource.prlimit(pid, LIMITS[fault.kind][0], (limit(fault, pid),) * 2)
        run.is_starved = True
    elif fault.kind == "priority":
        os.setpriority(os.PRIO_PROCESS, pid, 10)
    elif fault.kind == "stop":
        os.kill(pid, signal.SIGSTOP)
    else:
        # A tool and the witness that outlasts it are all that can name its records.
        is_last = fault.victim == "all" or role == "tool" and role in run.killed
        run.killed |= {role, "all"} if is_last else {role}
        os.kill(pid, signal.SIGKILL if fault.kind == "kill" else signal.SIGTERM)


def kill_rest(fault: Fault, box: Sandbox, mode: Mode, run: Run) -> None:
    for pid, role in roles(box, mode, run).items():
        with suppress(ProcessLookupError):
            hit(fault, pid, role, run)


def strike(fault: Fault, box: Sandbox, mode: Mode, run: Run) -> str:
    """Returns whom it has hit."""
    if fault.kind == "full disk":
        time.sleep(fault.delay)
        fill_disk(fault, box, run)
        return "the disk"
    chosen = victims(fault, box, mode, run)
    if fault.kind == "descriptors":
        # Open MPI's launcher spins for ever if it may have fewer than it polls.
        names = box.processes()
        chosen = {pid: role for pid, role in chosen.items() if names.get(pid) != MPIRUN[0]}
    for pid, role in chosen.items():
        with suppress(ProcessLookupError, FileNotFoundError):
            hit(fault, pid, role, run)
    if fault.kind == "kill" and fault.victim == "all":
        # As a batch system does, it also ends those that were born meanwhile.
        box.wait_until(lambda: kill_rest(fault, box, mode, run))
    if fault.kind == "stop":
        time.sleep(0.05 * fault.share)
        for pid in chosen:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)
    return ", ".join(f"{role} {pid}" for pid, role in chosen.items())
