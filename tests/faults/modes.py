"""The ways to measure: how each is started, and where its results are found."""
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import readers
from readers import Table
from run import Run
from sandbox import SHARED_MEMORY, Sandbox, Violation

EVENTS = "PAGE_FAULTS:SW0"
MPIRUN = ["mpirun.openmpi", "--oversubscribe", "--bind-to", "none"]
Start = tuple[list[str], dict[str, str]]


def named_folders(run: Run) -> list[Path]:
    return [Path(name) for name in re.findall(r"--recover '?([^\s']+)", run.stderr)]


@dataclass
class Mode:
    name: str
    weight: float
    words: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    program: str = "plain"
    helpers: tuple[str, ...] = ()  # the roles of its processes, besides the program's
    most_ranks: int = 1
    repeats: int = 1

    has_tool = False  # the process that is started is not the program
    shares_runs = False  # programs that overlap in time are one run
    keeps_killed_runs = False
    gate_metric = "Calls"

    def starts(self, run: Run) -> list[Start]:
        return [(self.words + run.command(self.program), self.variables)]

    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        """The places in which a user would look for the run, the most obvious first."""
        raise NotImplementedError

    def owed(self, run: Run) -> range:
        """The lines of the account that the result must have."""
        return range(len(run.account.lines()))

    def may_be_split(self, run: Run, has_rival: bool) -> bool:
        """An orphan, or a rank without a job's identity that meets a rival, begins a run anew."""
        return self.shares_runs and (has_rival or ("program" in run.killed and "s" in run.shape))

    def check(self, run: Run, table: Table, may_lose: bool) -> None:
        """What only this mode promises."""


class Tool(Mode):
    has_tool = True

    def starts(self, run: Run) -> list[Start]:
        return [(["likwid-perfctr", "-g", EVENTS, *self.words, "--save", str(run.output(".run")),
                  *run.command(self.program)], self.variables)]

    def folders(self, run: Run) -> list[Path]:
        """If all were killed, none is left to name the folder."""
        unnamed = SHARED_MEMORY.glob("corescope-*") if run.killed & {"all", "child"} else ()
        return [*named_folders(run), *unnamed]

    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        yield readers.by_report(box, run.output(".run"))
        for folder in self.folders(run):
            yield readers.by_command(box, ".run", "likwid-perfctr", "--recover", folder, "--save")


class RecordFolder(Tool):
    keeps_killed_runs = True

    def folders(self, run: Run) -> list[Path]:
        return [Path("records"), *Path().glob("records/*/")]


class Repeats(Tool):
    def owed(self, run: Run) -> range:
        """A killed tool owes the repeats before the last that it began."""
        if "tool" in run.killed:
            return range(max(run.account.started(), default=0))
        return super().owed(run)


class Timeline(Tool):
    """It has no regions. The intervals that were printed are its account."""
    gate_metric = "Time"

    def owed(self, run: Run) -> range:
        return range(0)

    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        table = readers.by_report(box, run.output(".run"))
        if table.calls:
            table.add(f"timeline of {self.records(run)[0]['command'][1]}_0", 0)
        yield table

    def records(self, run: Run) -> list[dict[str, Any]]:
        lines = run.output(".run").read_text().splitlines(keepends=True)
        return [json.loads(line) for line in lines if line.endswith("}\n")]

    def check(self, run: Run, table: Table, may_lose: bool) -> None:
        printed = len(re.findall(r"^1 1 \d+ \d", run.stderr, re.M))
        records = self.records(run) if run.name in table.runs() else []
        saved = [record["values"] for record in records if "values" in record]
        leeway = 1 if "tool" in run.killed else 0
        if len(saved) > printed + leeway or (len(saved) < printed - leeway and not may_lose):
            raise Violation(f"{printed} intervals were printed, and {len(saved)} saved")
        faults = sum(value for values in saved for value in values[1::2]
                     if isinstance(value, (int, float)))
        passes = sum(line.finished for line in run.account.lines())
        if faults < passes and not (run.killed or may_lose):
            raise Violation(f"the timeline has {faults} page faults for {passes} passes")


class Job(Mode):
    has_tool = True

    def starts(self, run: Run) -> list[Start]:
        return [(["likwid-mpirun", "-mpi", "openmpi", "--launcher", MPIRUN[0], "--oversubscribe",
                  "-np", str(run.ranks), "-g", EVENTS, "-m", "--save", str(run.output(".run")),
                  *run.command(self.program)], {})]

    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        """If the front end and its witness were killed, none is left to name the job's folder."""
        yield readers.by_report(box, run.output(".run"))
        named = re.findall(r"likwid-mpirun --recover '?([^\s']+)", run.stderr)
        unnamed = [folder for parent in (Path(), box.temporary, SHARED_MEMORY)
                   for folder in parent.glob("likwid-mpirun-*")] if run.killed else []
        for folder in (*map(Path, named), *unnamed):
            yield readers.by_command(box, ".run", "likwid-mpirun", "--recover", folder, "--save")


class Direct(Mode):
    """No tool of ours starts the processes, so they find their run through the folder."""
    shares_runs = True
    keeps_killed_runs = True

    def starts(self, run: Run) -> list[Start]:
        """Several ranks get what Open MPI's launcher would tell them."""
        [(command, variables)] = super().starts(run)
        job = {"OMPI_COMM_WORLD_SIZE": str(run.ranks), "PMIX_NAMESPACE": run.name}
        if run.ranks == 1:
            return [(command, variables)]
        return [(command, {**variables, **job, "OMPI_COMM_WORLD_RANK": str(rank)})
                for rank in range(run.ranks) if rank != run.absent_rank]


class Variables(Direct):
    def may_be_split(self, run: Run, has_rival: bool) -> bool:
        """What did not end by exit() is in records, and the rest in the file."""
        return bool(has_rival or run.killed or run.is_starved or "_" in run.shape)

    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        for file in (Path("out.txt"), *Path().glob(".corescope/*/*-*/earlier.out.txt")):
            yield readers.from_marker_file(file)
        for folder in (*Path().glob("out.txt.records/"), *Path().glob("out.txt.records/*/"),
                       *named_folders(run)):
            yield readers.by_command(box, ".run", "likwid-perfctr", "--recover", folder, "--save")


class Profile(Direct):
    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        read = random.choice((readers.by_report, readers.by_pprof, readers.by_recovery))
        for folder in self.folders():
            yield read(box, folder)

    def folders(self) -> list[Path]:
        return [Path("."), *sorted(Path().glob(".corescope/tau/*-*/"))]

    def check(self, run: Run, table: Table, may_lose: bool) -> None:
        files = [*Path().glob("profile.*[0-9]"), *Path().glob("MULTI__*/profile.*[0-9]")]
        shown = {name for file in files for name in readers.REGION.findall(file.read_text())}
        if "earlier" in shown and len(shown) > 1:
            raise Violation(f"the folder shows files of the runs {sorted(shown)}")


class LaunchedProfile(Profile):
    has_tool = True

    def starts(self, run: Run) -> list[Start]:
        return [([*MPIRUN, "-np", str(run.ranks), *run.command(self.program)], {})]


class Samples(Profile):
    """Each page fault is a sample, so their number is known."""

    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        for folder in self.folders():
            yield readers.by_report(box, folder)

    def check(self, run: Run, table: Table, may_lose: bool) -> None:
        super().check(run, table, may_lose)
        if table.runs() != {run.name}:
            return
        samples = sum(calls for name, calls in table.calls.items()
                      if re.fullmatch(r"(\[SAMPLE\] )?touch", name))
        lines = run.account.lines()
        least, most = sum(line.finished for line in lines), sum(line.begun for line in lines)
        may_lose |= {"program", "collector"} <= run.killed or "lost" in run.stderr + table.remarks
        if samples > most or (samples < least and not may_lose):
            raise Violation(f"{samples} samples for {least} page faults")


class Trace(Direct):
    def tables(self, box: Sandbox, run: Run, random: Random) -> Iterator[Table]:
        if not (run.killed or run.is_starved or run.absent_rank is not None):
            yield readers.from_trace(Path("traces.json"))
        for folder in (Path("."), *sorted(Path().glob(".corescope/trace/*-*/"))):
            yield readers.by_converter(box, folder)


SAMPLING = {"TAU_SAMPLING": "1", "TAU_EBS_SOURCE": "page-faults", "TAU_EBS_PERIOD": "1",
            "TAU_EBS_RESOLUTION": "function"}
MARKER_VARIABLES = {"LIKWID_EVENTS": EVENTS, "LIKWID_THREADS": "0", "LIKWID_FILEPATH": "out.txt"}
TRACING = {"TAU_TRACE": "1", "TAU_TRACE_FORMAT": "chrome"}
MODES = [
    Tool("markers", 10, ["-m"], helpers=("tool",)),
    RecordFolder("record-dir", 10, ["-m", "--record-dir", "records"], helpers=("tool",)),
    Repeats("repeats", 8, ["-m", "-r", "3"], helpers=("tool",), repeats=3),
    Timeline("timeline", 8, ["-t", "2ms"], helpers=("tool",)),
    Tool("functions", 8, ["--functions"], program="profiled", helpers=("tool",)),
    Variables("variables", 8, [], MARKER_VARIABLES, most_ranks=3),
    Profile("linked", 16, program="profiled", helpers=("writer",), most_ranks=3),
    Profile("tau_exec", 10, ["tau_exec", "-T", "serial"], helpers=("writer",), most_ranks=3),
    Samples("samples", 10, [], SAMPLING, "profiled", ("writer", "collector"), most_ranks=2),
    Trace("traces", 10, [], TRACING, "profiled", ("converter",), most_ranks=3),
    LaunchedProfile("mpirun", 1, program="profiled", helpers=("writer",), most_ranks=3),
    Job("likwid-mpirun", 1, helpers=("tool", "launcher"), most_ranks=3),
]
