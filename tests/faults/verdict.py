"""Holds a run's results, output and exit status against the program's own account."""
import re
from collections import Counter
from random import Random

import readers
from modes import Mode
from readers import Table
from run import Run
from sandbox import SHARED_MEMORY, Sandbox, Violation

SHORTAGE = re.compile(r"No space left|Too many open files|File too large|Cannot allocate|"
                      r"out of memory|failed to map|ulimit|temporarily unavailable|"
                      r"did not write|was not written|collector ended")
NO_ROSTER = "cannot keep runs apart"
TOOL_MISSED = re.compile(r"markers are off|runs without a profile")
COLLECTOR_LOST = re.compile(r"collector|samples")
CANNOT_START = re.compile(r"error while loading shared libraries|worker cannot start|"
                          r"cannot allocate TLS|cannot be preloaded|prlimit: failed")


def could_not_start(run: Run) -> bool:
    """A limit can stop any program before main()."""
    return run.is_starved and bool(CANNOT_START.search(run.stderr))


def may_lose(run: Run, table: Table) -> bool:
    """A loss needs a cause, and the user must have been told. An orphan may miss its tool.

    A collector that is just starting looks like any child.
    """
    said = run.stderr + table.remarks
    return bool(run.is_starved and SHORTAGE.search(said) or could_not_start(run) or
                run.killed and "s" in run.shape and TOOL_MISSED.search(said) or
                "collector" in run.killed and COLLECTOR_LOST.search(said) or
                "child" in run.killed and "collector" in said)


def expected_ends(mode: Mode, run: Run) -> int:
    return run.ranks - (run.absent_rank is not None) if run.status or mode.repeats == 1 \
        else mode.repeats


def check_behaviour(mode: Mode, run: Run) -> None:
    """The program's output and status are its own, unless a signal was meant for it."""
    line, ended = f"{run.name} has ended\n", run.account.ended()
    is_launched = mode.has_tool and mode.most_ranks > 1
    was_hit = run.killed & {"program", "tool", "launcher"} or (mode.has_tool and run.killed)
    has_refused = mode.has_tool and run.is_starved and SHORTAGE.search(run.stderr)
    if not mode.has_tool and run.stdout.replace(line, ""):
        raise Violation(f"{run.name}'s stdout has more than it wrote: {run.stdout!r}")
    # A launcher ends the job when a rank fails, and has its own ways to fail.
    if could_not_start(run) or (is_launched and (was_hit or run.is_starved)):
        return
    allowed = {run.status, *((137, 143) if was_hit else ()), *((1, 126) if has_refused else ())}
    for process in run.processes:
        if process.status not in allowed:
            raise Violation(f"{run.name} ended with {process.status}, not {sorted(allowed)}")
    if was_hit or has_refused or (is_launched and run.status):
        return
    if not ended == run.stdout.count(line) == expected_ends(mode, run):
        raise Violation(f"{run.name} reached its end {ended} times, and printed {run.stdout!r}")


def check_truth(mode: Mode, table: Table, runs: dict[str, Run]) -> None:
    """Nothing in the table is invented, or of another run."""
    found = table.runs()
    if NO_ROSTER in "".join(run.stderr for run in runs.values() if run.is_starved):
        found.discard("earlier")
    if len(found) > 1 and ("earlier" in found or not mode.shares_runs):
        raise Violation(f"{table.source} mixes the runs {sorted(found)}")
    for name, calls in table.calls.items():
        if readers.REGION.fullmatch(name):
            owner, number = name.split("_")
            line = runs[owner].account.lines()[int(number)]
            if calls > line.begun or table.ranks.get(name, line.rank) != line.rank:
                raise Violation(f"{table.source} has {calls} calls of {name} in rank "
                                f"{table.ranks.get(name)}, for {line}")


def first_loss(mode: Mode, run: Run, calls: Counter[str], is_split: bool) -> str | None:
    lines = run.account.lines()
    for number in mode.owed(run):
        name, finished = f"{run.name}_{number}", lines[number].finished
        if calls[name] < finished:
            return f"{calls[name]} of {finished} passes of {name}"
    finished = sum(lines[number].finished for number in mode.owed(run))
    if mode.program == "profiled" and calls["step"] < finished and not is_split:
        return f"{calls['step']} of {finished} calls of step()"
    return None


def check_gate(box: Sandbox, mode: Mode, run: Run, table: Table, is_alone: bool) -> None:
    """In a shared run, a rival may stand in for a rank that is absent."""
    awaited = run.ranks * mode.repeats if is_alone else expected_ends(mode, run)
    has_failed = run.status or run.account.ended() < awaited
    is_sound = is_alone and not (has_failed or run.killed or run.is_starved or
                                 "--recover" in table.source)
    if table.gate_input and (has_failed or is_sound):
        if readers.passes_gate(box, table.gate_input, mode.gate_metric) != is_sound:
            raise Violation(f"the gate {'refuses' if is_sound else 'passes'} {table.source}")


def check_results(box: Sandbox, mode: Mode, run: Run, runs: dict[str, Run],
                  random: Random) -> None:
    """Looks until it has found all of the run. What it does not find must have been told."""
    calls: Counter[str] = Counter()
    found: list[Table] = []
    is_excused = may_lose(run, Table(""))
    is_split = mode.may_be_split(run, "rival" in runs)
    for table in mode.tables(box, run, random):
        check_truth(mode, table, runs)
        is_excused |= may_lose(run, table)
        if run.name in table.runs():
            found.append(table)
        if run.name in table.runs() or not table.runs():
            calls = calls | table.calls if is_split else table.calls
        if found and not first_loss(mode, run, calls, is_split):
            break
    if (loss := first_loss(mode, run, calls, is_split)) and not is_excused:
        raise Violation(f"only {loss} are found, and nothing was said")
    if len(found) > 1 and is_split:
        return
    table = found[-1] if found else Table("nothing")
    if run.is_starved and NO_ROSTER in run.stderr:
        return
    mode.check(run, table, is_excused)
    begun = sum(line.begun for line in run.account.lines())
    if table.calls["step"] > begun and "rival" not in runs:
        raise Violation(f"{table.source} has {table.calls['step']} of {begun} calls of step()")
    # A run that an orphan has begun does not know of the killed program.
    if not is_split or any(f"{run.name}_{line}" in table.calls for line in run.account.started()):
        check_gate(box, mode, run, table, "rival" not in runs)


def check_tidiness(box: Sandbox, runs: dict[str, Run]) -> None:
    """What stays in shared places was named to the user. Open MPI's own folder is not ours."""
    if any(run.killed - {"program"} for run in runs.values()):
        return
    said = "".join(run.stderr for run in runs.values())
    for path in (*SHARED_MEMORY.iterdir(), *box.temporary.iterdir()):
        # SIGKILL may strike a program while it plans its counters, before it has measured anything.
        is_plan = any(run.killed for run in runs.values()) and path.is_dir() and \
            {entry.name for entry in path.iterdir()} <= {"brief"}
        if path.name not in said and not path.name.startswith("ompi.") and not is_plan:
            raise Violation(f"{path} was left behind")
