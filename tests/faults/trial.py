"""One trial: the seed chooses a mode, the runs and the faults; then all is done and checked."""
import time
from pathlib import Path
from random import Random

import faults
import verdict
from account import OTHER, Account
from faults import Fault
from modes import MODES, Mode
from run import Run
from sandbox import SHARED_MEMORY, Sandbox


def mode_of(seed: int) -> Mode:
    return Random(f"mode {seed}").choices(MODES, [mode.weight for mode in MODES])[0]


class Trial:
    def __init__(self, seed: int, box: Sandbox, programs: Path) -> None:
        self.random, self.mode = Random(seed), mode_of(seed)
        self.box, self.programs = box, programs
        self.runs: dict[str, Run] = {}
        self.story: list[str] = []
        self.hits: list[str] = []  # the kinds of fault that met a process or a disk

    def new_run(self, name: str) -> Run:
        random = self.random
        shape = "".join(letter for letter in "fsx_" if random.random() < 0.25)
        run = Run(name, Account(self.box.aside / name), self.programs, random.randint(1, 3),
                  random.randint(20, 150), shape or "-", random.choice((0, 0, 0, 0, 3)),
                  random.randint(1, self.mode.most_ranks))
        if run.ranks > 1 and not self.mode.has_tool and random.random() < 0.1:
            run.absent_rank = random.randrange(run.ranks)
        self.runs[name] = run
        self.story.append(str(run))
        return run

    def start(self, run: Run) -> None:
        for command, variables in self.mode.starts(run):
            run.processes.append(self.box.start(run.prefix + command, variables))

    def start_rival(self, fault: Fault) -> None:
        """In the middle of the main run, it has begun before that goes on."""
        time.sleep(fault.delay)
        rival = self.new_run("rival")
        self.start(rival)
        if fault.moment == "middle":
            self.box.wait_until(lambda: rival.account.furthest() or
                                all(process.status is not None for process in rival.processes))

    def await_moment(self, run: Run, fault: Fault, hold: int) -> None:
        def is_over() -> bool:
            return all(process.status is not None for process in run.processes)

        if fault.moment == "middle":
            self.box.wait_until(lambda: run.account.furthest() >= hold or is_over())
        elif fault.moment == "end":
            self.box.wait_until(lambda: run.account.ended() or is_over())

    def perform(self, run: Run, plan: list[Fault]) -> None:
        hold = self.random.randint(1, run.passes)
        plan.sort(key=lambda fault: faults.MOMENTS.index(fault.moment))
        for fault in plan:
            if fault.moment == "before":
                faults.prepare(fault, self.box, run)
        run.account.hold_at(hold if plan and plan[0].moment == "middle" else 0)
        self.start(run)
        for fault in plan:
            self.await_moment(run, fault, hold)
            if fault.kind == "rival":
                self.start_rival(fault)
            run.account.hold_at(0)
            hit = "all" if fault.kind == "rival" or fault.moment == "before" \
                else faults.strike(fault, self.box, self.mode, run)
            self.story.append(f"  {fault}: hit {hit or 'none'}")
            self.hits += [fault.kind] if hit else []
        self.box.wait_for_all()
        self.box.make_room()

    def plan(self) -> list[Fault]:
        """A rival comes alone, since a process does not show which of two runs it serves."""
        count = self.random.choice((0, 1, 1, 1, 1, 1, 1, 1, 2, 2))
        plan = [faults.choose(self.random, self.mode) for _ in range(count)]
        return next(([fault] for fault in plan if fault.kind == "rival"), plan)

    def is_kept(self, run: Run) -> bool:
        """A killed run outlasts a second later one only if the killed ranks had left a record."""
        lines = run.account.lines()
        ended = {line.rank for line in lines if line.ended}
        killed = [line for line in lines if line.kind != OTHER and line.rank not in ended]
        return self.mode.keeps_killed_runs and \
            any(line.finished or "rival" not in self.runs for line in killed)

    def conduct(self) -> None:
        """Raises a Violation if the product fails."""
        history = self.random.choice((None, None, None, "finished", "killed"))
        if history:
            kill = Fault("kill", "all", "middle", 0, 0)
            self.perform(self.new_run("earlier"), [kill] if history == "killed" else [])
        self.perform(self.new_run("main"), self.plan())
        verdict.check_tidiness(self.box, self.runs)
        for run in self.runs.values():
            verdict.check_behaviour(self.mode, run)
            if run.name != "earlier" or self.is_kept(run):
                verdict.check_results(self.box, self.mode, run, self.runs, self.random)

    def evidence(self) -> str:
        lines = list(self.story)
        for process in self.box.started:
            lines.append(f"$ {' '.join(process.command)}  # status {process.status}")
            lines += ["  " + line for line in process.stderr.splitlines()[-8:]]
        for name, run in self.runs.items():
            lines += [f"{name}_{number}: {line}" for number, line in enumerate(run.account.lines())]
        for path in sorted((*Path().rglob("*"), *SHARED_MEMORY.rglob("*"))):
            if path.is_symlink():
                lines.append(f"{path} -> {path.readlink()}")
            elif path.is_file():
                lines.append(f"{path}: {path.stat().st_size} bytes")
        return "\n".join(lines)
