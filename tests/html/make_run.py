#!/usr/bin/env python3
"""Usage: make_run.py SCENARIO [ARGUMENT...]

Prints a made-up run file, whose numbers follow from the simple rules below.
"""
import json
import os
import random
import sys

FLOPS = {"name": "MEM_DP",
         "events": [["FLOPS", "PMC0", False], ["LINES", "MBOX0", True], ["JOULES", "PWR0", False]],
         "metrics": [["DP [MFLOP/s]", "1.0E-06*PMC0/time"],
                     ["Memory bandwidth [MBytes/s]", "1.0E-06*64*MBOX0/time"],
                     ["Power [W]", "PWR0/time"]]}
TIME = {"name": "TIME", "events": [], "metrics": []}
OPEN, TOO_SHORT = 1, 4

# Two sockets of two NUMA domains of four cores; CPU n + 16 is the sibling of CPU n.
MACHINE = {"cpu_name": "Test CPU", "cpu_type": "Test", "architecture": "generic",
           "clock_hz": 2400000000, "sockets": 2, "numa_domains": 4,
           "cpus": [[core + 16 * sibling, core, core // 8, core // 4, core // 4, core // 8]
                    for core in range(16) for sibling in range(2)]}


def record(kind, **members):
    print(json.dumps({"record": kind, **members}, separators=(",", ":")))


def header(command, group, regions, parents, ranks=0, more_paths=(), more_groups=(), **members):
    """Each region has one path, of the same number, and may have more after those."""
    paths = [*([parent, i] for i, parent in enumerate(parents)), *more_paths]
    record("header", format=1, start_time=1700000000, expected_ranks=ranks, command=command,
           strings=["not measured", "no energy sensor"] + members.pop("strings", []),
           machines=[MACHINE], groups=[group, *more_groups], regions=regions, paths=paths,
           **members)


def region(name, kind="function", file="", line=0):
    return [name, kind, file, line, "MPI" if name.startswith("MPI_") else ""]


def row(path, calls, *values, flags=0):
    return [path, 0, flags, calls, 0, values]


def place(rows, cpu=-1, thread=0, events=()):
    return {"kind": "thread", "cpu": cpu, "thread": thread, "partial_paths": False, "rows": rows,
            "user_events": events}


def rank(number, places, host="node0", repeat=0, messages=(), status=0, metadata=()):
    record("rank", rank=number, repeat=repeat, machine=0, exit_status=status, host=host,
           metadata=metadata, places=places, messages=messages)


def job():
    """32 ranks on two hosts, in a ring. Each takes 10 s; rank 5's stencil takes 6 s, not 3."""
    header(["./heat", "--steps", "100"], TIME,
           [region("main", file="heat.c", line=20), region("solve", file="heat.c", line=13),
            region("stencil", file="heat.c", line=1), region("exchange", file="heat.c", line=8),
            region("MPI_Waitall()"), region("MPI_Allreduce()"),
            region("[SAMPLE] stencil", "sample", "heat.c", 4),
            region("[SAMPLE] stencil", "sample", "heat.c", 5)],
           [-1, 0, 1, 1, 3, 1, 2, 2], ranks=32, strings=["Residual"])
    for number in range(32):
        stencil = 6 if number == 5 else 3
        wait = 6.5 - stencil
        rows = [row(0, 1, 10), row(1, 1, 9), row(2, 100, stencil), row(3, 100, wait + 0.25),
                row(4, 100, wait), row(5, 100, 1.5), row(6, 750, 0.75 * stencil),
                row(7, 250, 0.25 * stencil)]
        rank(number, [place(rows, number % 16, events=[[2, 2, 1, 3, 4, 10]])],
             f"node{number // 16}",
             messages=[[(number + 1) % 32, 100, 8000000], [(number - 1) % 32, 50, 1000000]])
    record("end", ranks=32)


def waits():
    """Rank 0 waits 2 s for rank 1, and 1 s, give or take 0.25, for it knows not whom."""
    header(["./halo"], TIME, [region("main")], [-1], ranks=2)
    told = [{"sites": [["MPI_Recv", "main", "/src/halo.c", 7, 4, 4e9, 0, 0, 0]], "activities": [],
             "waits": [[0, 0, 1, 0, 0, 0, 3, 2e9, 0], [0, 0, -1, -1, -1, 1, 1, 1e9, 25e7]]},
            {"sites": [["MPI_Send", "main", "/src/halo.c", 9, 0, 0, 0, 0, 0]],
             "activities": [["solve", -1, 0]], "waits": []}]
    for number, own in enumerate(told):
        rank(number, [place([row(0, 1, 5)])],
             metadata=["MPI Waits", json.dumps({**own, "specimens": []})])
    record("end", ranks=2)


def waiting(ranks, sites):
    """A ring on hosts of one rank. At each site, all wait 1 ms for rank 3 in each of 64 barriers.
    Each rank also waits 1 s for the one before it, who sends from line 1 if its number is odd."""
    ranks, sites = int(ranks), int(sites)
    header(["./ring"], TIME, [region("main")], [-1], ranks=ranks)
    for number in range(ranks):
        time, before = 1000 + (0 if number == 3 else 10 ** 6), (number - 1) % ranks
        told = {"board": str(number), "activities": [],
                "sites": [["MPI_Send", "main", "ring.c", 2 - number % 2, 0, 0, 0, 0, 0],
                          ["MPI_Recv", "main", "ring.c", 3, 1, 10 ** 9, 0, 0, 0],
                          *(["MPI_Barrier", "main", "ring.c", 10 + i, 64, 64 * time, 0, 64,
                             64 * time] for i in range(sites))],
                "waits": [[1, 0, before, -1, -1, 1, 1, 10 ** 9, 0]],
                "specimens": [[0, 0, 10 ** 6 + number, -1, 0, 0, 0],
                              [1, 1, 10 ** 6 + before, -1, before, 0, 10 ** 9],
                              *([2 + i // 64, 2, i, -1, ranks, 1, time]
                                for i in range(64 * sites))]}
        rank(number, [place([row(0, 1, 5)])],
             metadata=["MPI Waits", json.dumps(told, separators=(",", ":"))])
    record("end", ranks=ranks)


def counters():
    """Four threads on three CPUs of one socket. In all, triad does 4 GFLOP/s at 0.1 FLOP/B."""
    header(["./kernels"], FLOPS, [region(tag, "marker") for tag in ("triad", "dgemm", "tiny")],
           [-1, -1, -1], notes=["energy needs a newer kernel"])

    def marker(path, calls, time, flops, lines, thread, flags=0):
        shared = {"elsewhere": 1} if thread else {"value": lines, "coverage": 1, "unit": 1}
        return row(path, calls, time, {"value": flops, "coverage": 0.4, "unit": 0}, shared,
                   {"absent": 1}, flags=flags)

    rank(0, [place([marker(0, 10, 2, 2e9, 1.25e9, thread), marker(1, 1, 1, 2e10, 1.25e8, thread),
                    marker(2, 1000, 0.0001, 0, 0, thread, TOO_SHORT)], cpu, thread)
             for thread, cpu in enumerate([0, 1, 2, 2])])
    record("end", ranks=1)


def declared():
    """One thread, without counters: it declares 2 GFLOP/s at 0.125 FLOP/B."""
    group = {"name": "DECLARED",
             "events": [["DECLARED_FLOPS", "WORK0", False], ["DECLARED_BYTES", "WORK1", False]],
             "metrics": [["Declared [MFLOP/s]", "1.0E-06*WORK0/time"],
                         ["Declared bandwidth [MBytes/s]", "1.0E-06*WORK1/time"]]}
    header(["./stream"], group, [region("triad", "marker")], [-1])
    rank(0, [place([row(0, 10, 2, 4e9, 3.2e10)], 0)])
    record("end", ranks=1)


def ratios():
    """Two ranks: 9e9 cycles for 9e9 instructions, and 3e9 for 1e9. In all, CPI is 1.2."""
    group = {"name": "CPI",
             "events": [["INSTRUCTIONS", "PMC0", False], ["CYCLES", "PMC1", False]],
             "metrics": [["CPI", "PMC1/PMC0"], ["MIPS", "1.0E-06*PMC0/time"]]}
    header(["./app"], group, [region("solve", "marker")], [-1], ranks=2)
    for number, counts in enumerate([(9e9, 9e9), (1e9, 3e9)]):
        rank(number, [place([row(0, 1, 3, *counts)], number)])
    record("end", ranks=2)


def ceilings():
    rates = {"DP": 1e11, "SP": 2e11, "L1": 8e11, "L2": 3e11, "L3": 1.2e11, "Memory": 5e10}
    header(["likwid-bench"], TIME, [], [],
           ceilings=[{"name": name, "kernel": "kernel", "bandwidth": i > 1, "cpu_count": 4,
                      "rate": rate} for i, (name, rate) in enumerate(rates.items())])
    record("end", ranks=0)


def timeline():
    """In second s, from 1 to 20, thread t does s * (t + 1) MFLOP."""
    header(["./ramp"], FLOPS, [region("Program", "program")], [-1])
    for second in range(1, 21):
        values = [[1, 1e6 * second * (thread + 1), 1e6, {"absent": 1}] for thread in range(2)]
        record("interval", end=second, group=0, values=values[0] + values[1])
    rank(0, [place([row(0, 1, 20, 210e6 * (thread + 1), 20e6, {"absent": 1})], thread, thread)
             for thread in range(2)])
    record("end", ranks=1)


def repeats(*regions):
    """Each argument is NAME=TIME,TIME... with a time for each run, in which it does 1 GFLOP."""
    times = {name: list(map(float, text.split(",")))
             for name, text in (argument.rsplit("=", 1) for argument in regions)}
    header(["./app"], FLOPS, [region(name, "marker") for name in times], [-1] * len(times))
    runs = list(zip(*times.values()))
    for repeat, run in enumerate(runs):
        rank(0, [place([row(i, 1, time, 1e9, 1e6, {"absent": 1}) for i, time in enumerate(run)])],
             repeat=repeat)
    record("end", ranks=len(runs))


def threads(count, *regions):
    """Each of so many threads spends as long in each marker: NAME=TIME."""
    times = dict(argument.split("=") for argument in regions)
    header(["./app"], TIME, [region(name, "marker") for name in times], [-1] * len(times))
    rank(0, [place([row(i, 1, float(time)) for i, time in enumerate(times.values())], i, i)
             for i in range(int(count))])
    record("end", ranks=1)


def groups(times):
    """One marker under two groups, with a time in each: TIME,TIME."""
    header(["./app"], TIME, [region("solve", "marker")], [-1],
           more_groups=[{**TIME, "name": "OTHER"}])
    rank(0, [place([[0, group, 0, 1, 0, [float(time)]]
                    for group, time in enumerate(times.split(","))])])
    record("end", ranks=1)


def sampled(ranks, team, placeholders=False):
    """A sampled job. Each rank's first thread spends 2 s in setup, all threads share 16 s of relax,
    and several ranks spin for 1 s in MPI_Allreduce. One more thread of each rank only sleeps."""
    ranks, team = int(ranks), int(team)
    relax, mpi, extra = 16 / ranks / team, int(ranks > 1), 9 if placeholders else 0
    total = 2 + relax + mpi + 2 * extra
    share = region("OpenMP_Implicit_Task relax", file="app.c", line=10)
    lines = [region("relax._omp_fn.0", "sample", "app.c", line) for line in (12, 13)]
    header(["./app"], TIME,
           [region(".TAU application"), region("taupreload_main"),
            region("setup", "sample", "app.c", 5), share, *lines, region("MPI_Allreduce()"),
            region("opal_progress", "sample", "/usr/lib/libopen-pal.so.40"),
            region("[asleep]", "sample"), region("[measuring]", "sample"),
            region("UNRESOLVED /lib/libm.so.6", "sample"),
            region("OpenMP_Thread_Type_ompt_thread_worker"),
            region("UNRESOLVED /lib/libgomp.so.1", "sample")],
           [-1, 0, 1, 1, 3, 3, 1, 6, 0, 1, 1, 0, 11], ranks=ranks, strings=["OpenMP Team Size"],
           more_paths=[[11, 3], [13, 4], [13, 5]])

    def rows(times):
        return [row(path, round(100 * time), time) for path, time in times.items() if time]

    first = rows({0: total, 1: total, 2: 2, 3: relax, 4: 0.8 * relax, 5: 0.2 * relax, 6: mpi,
                  7: mpi, 9: extra, 10: extra})
    worker = rows({0: total, 11: total, 12: total - relax, 13: relax, 14: 0.8 * relax,
                   15: 0.2 * relax})
    for number in range(ranks):
        rank(number, [place(first, events=[[2, 1, team, team, team, team * team]]),
                      *(place(worker, thread=i) for i in range(1, team)),
                      place(rows({0: total, 8: total}), thread=team)])
    record("end", ranks=ranks)


def templates():
    """templates.cpp as TAU spells it. outer<double> takes 4 s, of which 3 s are inlined code."""
    def timer(name, line):
        return region(name, file="templates.cpp", line=line)

    header(["./templates"], TIME,
           [timer("int main(int, char **)", 12), timer("T outer<double>(T)", 7),
            timer("T outer<int>(T)", 7),
            region("double outer<double>(double)", "sample", "templates.cpp", 9),
            region("[INLINED] inner", "sample", "templates.cpp", 2),
            region("other", file="app.c", line=3)], [-1, 0, 0, 1, 3, 0])
    rank(0, [place([row(i, 1, time) for i, time in enumerate([6, 4, 1, 3, 3, 0.5])])])
    record("end", ranks=1)


def long():
    """Pairs of names that differ only far from their start."""
    vector = "std::vector<{0}, std::allocator<{0}> >&".format
    policy = "Kokkos::MDRangePolicy<Kokkos::OpenMP, Kokkos::Rank<3u, (Kokkos::Iterate)0> >"
    names = [*(f"void physics::ocean::Stepper<{kind}, 3>::advance({vector(kind)}) const"
               for kind in ("float", "double")),
             *(f"physics::ocean::Mesh::refine({vector(kind)})" for kind in ("int", "long")),
             *(f"void Kokkos::parallel_for<{policy}, physics::{kind}<double> >({policy} const&)"
               for kind in ("Advect", "Diffuse"))]
    header(["./ocean"], TIME, [region(name) for name in names], [-1] * len(names))
    rank(0, [place([row(i, 1, 10 - i / 10) for i in range(len(names))])])
    record("end", ranks=1)


def crowded():
    """A roofline whose ceilings, and whose points, lie close to each other."""
    rates = {"DP": 1e11, "SP": 1.1e11, "L1": 6.2e10, "L2": 5.8e10, "L3": 5.4e10, "Memory": 5e10}
    header(["./kernels"], FLOPS, [region(f"kernel_{i}", "marker") for i in range(8)], [-1] * 8,
           ceilings=[{"name": name, "kernel": "kernel", "bandwidth": i > 1, "cpu_count": 1,
                      "rate": rate} for i, (name, rate) in enumerate(rates.items())])
    rank(0, [place([row(i, 1, 1, 4e9 * 1.1 ** i, 7e8, {"absent": 1}) for i in range(8)], 0)])
    record("end", ranks=1)


def named(text):
    """Everything that has a name is called `text`."""
    group = {"name": text, "events": [[text, "PMC0", False]], "metrics": [[text, "PMC0"]]}
    header([text], group, [region("main"), region(text, file="named.c", line=1)], [-1, 0],
           strings=[text], notes=[text])
    record("interval", end=1, group=0, values=[1, 1, 1, 1])
    rank(0, [place([row(0, 1, 3, 3), row(1, 1, 2, 2)], cpu, cpu, [[2, 1, 1, 1, 1, 1]])
             for cpu in range(2)], text)
    record("end", ranks=1)


def broken():
    """Of four ranks only one left results: it failed, with a region open and an idle thread."""
    header(["./crash"], TIME, [region("open", "marker")], [-1], ranks=4)
    rank(1, [place([row(0, 0, {"absent": 0}, flags=OPEN)], 0), place([], 1, 1)], status=139)
    record("end", ranks=1)


def random_tree(functions):
    """Calls, exclusive and inclusive times that all differ, which packs worst."""
    own = [random.uniform(0.5, 1.5) / (1 + i % 37) for i in range(functions)]
    times = own.copy()
    for i in range(functions - 1, 0, -1):
        times[(i - 1) // 5] += times[i]
    return [(random.randint(1000, 1080), own[i], times[i]) for i in range(functions)]


def profiles(ranks, functions):
    """Not a run file: the flat profiles of `large` as TAU's files, in the folder profiles."""
    os.mkdir("profiles")
    for number in range(int(ranks)):
        rows = "".join(f'"routine_{i}" {calls} 0 {own * 1e6:.0f} {time * 1e6:.0f} 0 GROUP="A" \n'
                       for i, (calls, own, time) in enumerate(random_tree(int(functions))))
        with open(f"profiles/profile.{number}.0.0", "w") as file:
            file.write(f"{functions} templated_functions_MULTI_TIME\n"
                       f"# Name Calls Subrs Excl Incl ProfileCalls\n{rows}0 aggregates\n")


def large(ranks, functions):
    """Each function calls five others, and each rank sends 100 messages to three others."""
    ranks, functions = int(ranks), int(functions)
    header(["./large"], TIME,
           [region(f"routine_{i}", file=f"part{i // 20}.c", line=10 * i + 1)
            for i in range(functions)], [(i - 1) // 5 for i in range(functions)], ranks=ranks)
    for number in range(ranks):
        rows = [row(i, calls, round(time, 7))
                for i, (calls, _, time) in enumerate(random_tree(functions))]
        rank(number, [place(rows, number % 32)], f"node{number // 32}",
             messages=[[(number + step) % ranks, 100, 800000 // step] for step in (1, 16, 256)])
    record("end", ranks=ranks)


def huge():
    """20,000 ranks take 1 s in solve, but rank 4321 takes 3 s, and rank 19,998 half a second."""
    header(["./huge"], TIME, [region("solve")], [-1], ranks=20000)
    for number in range(20000):
        rank(number, [place([row(0, 1, {4321: 3, 19998: 0.5}.get(number, 1))], number % 32)],
             f"node{number // 32}")
    record("end", ranks=20000)


random.seed(1)
SCENARIOS = (job, counters, declared, ratios, ceilings, timeline, repeats, named, broken, profiles,
             large, waits, threads, groups, sampled, templates, long, crowded, huge, waiting)
{scenario.__name__: scenario for scenario in SCENARIOS}[sys.argv[1]](*sys.argv[2:])
