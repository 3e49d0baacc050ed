"""A trial's own processes and disks. In its namespaces it sees only what it has started."""
import ctypes
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

NEW_MOUNTS, NEW_USERS, NEW_PIDS = 0x20000, 0x10000000, 0x20000000
REMOUNT = 32
ROOM = 256 << 20
PATIENCE = 120
MOST_TEXT = 1 << 20
SHARED_MEMORY = Path("/dev/shm")
libc = ctypes.CDLL(None, use_errno=True)


class Violation(Exception):
    """The product has broken a promise."""


def call(status: int, what: str) -> None:
    if status < 0:
        raise OSError(ctypes.get_errno(), f"{what}: {os.strerror(ctypes.get_errno())}")


def mount(kind: str, path: Path, options: str = "", flags: int = 0) -> None:
    call(libc.mount(b"none", bytes(path), kind.encode(), ctypes.c_ulong(flags), options.encode()),
         f"mount {path}")


def enter_namespaces() -> None:
    """The caller's next child is process 1."""
    user, group = os.getuid(), os.getgid()
    call(libc.unshare(NEW_USERS | NEW_MOUNTS | NEW_PIDS), "unshare")
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"0 {user} 1")
    Path("/proc/self/gid_map").write_text(f"0 {group} 1")


class Process:
    """Its streams are pipes, which neither a full disk nor ulimit -f touches."""

    def __init__(self, command: list[str], variables: dict[str, str]) -> None:
        self.command = command
        self.status: int | None = None
        self.texts = ["", ""]
        pipes = [os.pipe(), os.pipe()]
        self.pid = os.posix_spawnp(
            command[0], command, {**os.environ, **variables},
            file_actions=[(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                          (os.POSIX_SPAWN_DUP2, pipes[0][1], 1),
                          (os.POSIX_SPAWN_DUP2, pipes[1][1], 2)],
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT), setsid=True)
        self.streams = [reading for reading, _ in pipes]
        for reading, writing in pipes:
            os.close(writing)
            os.set_blocking(reading, False)

    def drain(self) -> None:
        """One read empties a pipe. A process that writes for ever must not keep us here."""
        for i, stream in enumerate(self.streams):
            with suppress(BlockingIOError):
                data = os.read(stream, MOST_TEXT)
                if len(self.texts[i]) < MOST_TEXT:
                    self.texts[i] += data.decode(errors="replace")

    @property
    def stdout(self) -> str:
        return self.texts[0]

    @property
    def stderr(self) -> str:
        return self.texts[1]


class Sandbox:
    """Results go to `disk`, the current folder. `aside` is the trial's own, and is never full."""

    def __init__(self, root: Path) -> None:
        assert os.getpid() == 1
        self.aside, self.disk, self.temporary = root, root / "disk", root / "tmp"
        self.started: list[Process] = []
        self.listening: list[Process] = []
        mount("proc", Path("/proc"))
        for folder in (root, self.disk, self.temporary, SHARED_MEMORY):
            folder.mkdir(exist_ok=True)
            mount("tmpfs", folder, f"size={ROOM}")
        os.environ["TMPDIR"] = str(self.temporary)
        os.chdir(self.disk)

    def start(self, command: list[str], variables: dict[str, str]) -> Process:
        process = Process(command, variables)
        self.started.append(process)
        self.listening.append(process)
        return process

    def run(self, *command: str | Path) -> Process:
        process = self.start([str(word) for word in command], {})
        self.wait_for_all()
        return process

    def is_empty(self) -> bool:
        """Also notes the statuses, as a shell gives them, and takes the output."""
        empty = False
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                code = os.waitstatus_to_exitcode(ended[1])
                for process in self.listening:
                    if process.pid == ended[0]:
                        process.status = code if code >= 0 else 128 - code
        except ChildProcessError:
            empty = True
        for process in self.listening:
            process.drain()
        if empty:
            self.listening = []
        return empty

    def wait_until(self, condition: Callable[[], object], pause: float = 0.0003) -> None:
        """Or until all processes have ended."""
        deadline = time.monotonic() + PATIENCE
        while not self.is_empty() and not condition():
            if time.monotonic() > deadline:
                raise Violation(f"a hang: {self.processes()} are left after {PATIENCE} s")
            time.sleep(pause)

    def wait_for_all(self) -> None:
        self.wait_until(lambda: False, 0.001)

    def processes(self) -> dict[int, str]:
        """The names of all but this one."""
        found = {}
        for entry in os.listdir("/proc"):
            if entry.isdigit() and entry != "1":
                with suppress(OSError), open(f"/proc/{entry}/comm") as file:
                    found[int(entry)] = file.read().strip()
        return found

    def fill(self, folder: Path, spare: int) -> None:
        """Shrinks the disk to what it holds. The kernel refuses if that has grown meanwhile."""
        while True:
            usage = os.statvfs(folder)
            size = (usage.f_blocks - usage.f_bfree) * usage.f_frsize + spare
            with suppress(OSError):
                return mount("tmpfs", folder, f"size={max(size, 1)}", REMOUNT)

    def make_room(self) -> None:
        for folder in (self.disk, SHARED_MEMORY):
            mount("tmpfs", folder, f"size={ROOM}", REMOUNT)
