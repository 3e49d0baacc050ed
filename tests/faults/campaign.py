"""Measures a program while faults strike, and checks each result against the program's account.

It tests the installed copy that comes first in PATH. A seed fixes a trial's mode, runs and faults,
but not how the processes are scheduled: a failure may need --repeat to show again.
"""
import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

from modes import MODES
from sandbox import Sandbox, Violation, enter_namespaces
from trial import Trial, mode_of

FOREIGN = ("TAU_", "LIKWID_", "OMP_", "SLURM_", "PMI_", "PROFILEDIR", "TRACEDIR")


class Outcome(NamedTuple):
    seed: int
    hits: list[str]
    failure: str  # empty if there was none
    evidence: str


def compile_workers(folder: Path) -> None:
    prefix = Path(shutil.which("likwid-perfctr") or sys.exit("no likwid-perfctr")).parents[1]
    for compiler, name in (("cc", "plain"), ("tau_cc.sh", "profiled")):
        subprocess.run([compiler, "-O2", "-D_GNU_SOURCE", "-DLIKWID_PERFMON", "-pthread",
                        str(Path(__file__).parent / "programs/worker.c"), f"-I{prefix}/include",
                        f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-llikwid",
                        "-o", str(folder / name)], check=True)


def conduct(seed: int, folder: Path) -> Outcome:
    trial = Trial(seed, Sandbox(folder / "trial"), folder)
    try:
        trial.conduct()
    except Violation as violation:
        return Outcome(seed, trial.hits, str(violation), trial.evidence())
    return Outcome(seed, trial.hits, "", "")


def conduct_apart(task: tuple[int, Path]) -> Outcome:
    """As process 1 of new namespaces, whose end takes all its processes and files along."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            enter_namespaces()
            if os.fork() == 0:
                with open(writing, "w") as pipe:
                    json.dump(conduct(*task), pipe)
            else:
                os.wait()
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return Outcome(*json.loads(answer)) if answer else Outcome(task[0], [], "it did not run", "")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("--trials", type=int, default=300, help="how many (default: 300)")
    parser.add_argument("--seed", type=int, default=1, help="of the first trial (default: 1)")
    parser.add_argument("--repeat", type=int, default=1, help="run each trial this many times")
    parser.add_argument("--mode", action="append", choices=[mode.name for mode in MODES],
                        help="skip the seeds of other modes")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)) + 1,
                        help="trials at once (default: one more than there are CPUs)")
    options = parser.parse_args()
    if min(options.trials, options.repeat, options.jobs) < 1:
        parser.error("--trials, --repeat and --jobs must be at least 1")
    return options


def choose_seeds(options: argparse.Namespace) -> list[int]:
    seeds: list[int] = []
    seed = options.seed
    while len(seeds) < options.trials * options.repeat:
        if not options.mode or mode_of(seed).name in options.mode:
            seeds += [seed] * options.repeat
        seed += 1
    return seeds


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.most_common())


def main() -> int:
    options = parse_options()
    seeds, failed, began = choose_seeds(options), 0, time.monotonic()
    hits: Counter[str] = Counter()
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        del os.environ[name]
    os.environ.update(LC_ALL="C", OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    with tempfile.TemporaryDirectory() as name, Pool(options.jobs) as pool:
        compile_workers(Path(name))
        for outcome in pool.imap_unordered(conduct_apart, [(seed, Path(name)) for seed in seeds]):
            hits.update(outcome.hits)
            if outcome.failure:
                failed += 1
                print(f"FAILED seed {outcome.seed} ({mode_of(outcome.seed).name}): "
                      f"{outcome.failure}\n{outcome.evidence}\n"
                      f"again: ./dev faults --seed {outcome.seed} --trials 1\n", flush=True)
    print("modes:", listed(Counter(mode_of(seed).name for seed in seeds)))
    print("faults:", listed(hits))
    print(f"{len(seeds)} trials, {failed} failed, in {time.monotonic() - began:.0f} s")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
